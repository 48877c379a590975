package dev.lakegate.sql.move;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakegate.fs.CommitTimes;
import dev.lakegate.fs.FileTree;
import dev.lakegate.fs.Folder;
import java.util.Map;
import java.util.TreeMap;

/** The files of a copied Delta log that are written anew, once its commits are there. */
record LogExtras(Member member, Folder source, Folder target) {
  void write(Contents contents, boolean hadLastCheckpoint) {
    boolean managed = member.kind() == Kind.MANAGED_TABLE;
    if (contents.lastCheckpoint().isPresent()) {
      String text = contents.lastCheckpoint().get();
      target.put(
          LogNames.LAST_CHECKPOINT,
          (managed ? LogText.lastCheckpoint(text, member.id(Side.NEW)) : text).getBytes(UTF_8));
    } else if (hadLastCheckpoint) {
      target.delete(LogNames.LAST_CHECKPOINT);
    }
    if (managed) {
      target.prepare(LogNames.STAGED);
    } else {
      keepCommitTimes(contents);
    }
  }

  private void keepCommitTimes(Contents contents) {
    Map<String, CommitTimes.Time> earlier =
        source.text(LogNames.TIMES).map(CommitTimes::parse).orElse(Map.of());
    Map<String, CommitTimes.Time> times = new TreeMap<>();
    for (FileTree.Entry file : contents.files().values()) {
      if (LogNames.isCommit(file.relative())) {
        String name = file.relative().substring(LogNames.LOG.length() + 1);
        long lookedUp = source.url().isLocal() ? file.modified() : file.modified() / 1000 * 1000;
        times.put(
            name, earlier.getOrDefault(name, new CommitTimes.Time(file.modified(), lookedUp)));
      }
    }
    if (target.url().isLocal()) {
      times.forEach((name, time) -> target.child(LogNames.LOG).setModified(name, time.listed()));
    } else {
      target.put(LogNames.TIMES, CommitTimes.format(times).getBytes(UTF_8));
    }
  }
}
