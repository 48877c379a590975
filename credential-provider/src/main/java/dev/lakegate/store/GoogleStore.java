package dev.lakegate.store;

import com.google.cloud.hadoop.fs.gcs.GoogleHadoopFileSystem;
import dev.lakegate.path.StorageUrl;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;

/** Google Cloud Storage through Google's Hadoop connector. */
final class GoogleStore implements Store {
  @Override
  public StoreClient open(
      StorageUrl root, Configuration conf, CredentialFeed feed, boolean writeOnce)
      throws IOException {
    conf.set("fs.gs.auth.type", "ACCESS_TOKEN_PROVIDER");
    conf.set("fs.gs.auth.access.token.provider", GoogleCredentials.class.getName());
    // These checks look at folders above the one that the token covers.
    conf.setBoolean("fs.gs.create.items.conflict.check.enable", false);
    conf.setBoolean("fs.gs.implicit.dir.repair.enable", false);
    FileSystem fs = new GoogleHadoopFileSystem();
    fs.initialize(URI.create("gs://" + root.authority()), conf);
    return new Client(fs);
  }

  private static final class Client extends StoreClient {
    private static final long MAX_BYTES_IN_MEMORY = 1 << 20;

    Client(FileSystem fs) {
      super(fs);
    }

    /** An upload shows only once it is closed, and one that may not overwrite is conditional. */
    @Override
    public Optional<String> put(
        StorageUrl url, Content content, long length, Optional<String> md5, boolean ifAbsent)
        throws IOException {
      // A stream that fails half way would publish its start, so the content is read first.
      if (!ifAbsent && length > MAX_BYTES_IN_MEMORY) {
        return super.put(url, content, length, md5, false);
      }
      byte[] whole;
      try (InputStream in = content.open()) {
        whole = in.readAllBytes();
      }
      try (OutputStream out = fs().create(path(url), !ifAbsent)) {
        out.write(whole);
      } catch (IOException e) {
        throw ifAbsent && fs().exists(path(url))
            ? new FileAlreadyExistsException(url.toString())
            : e;
      }
      return Optional.empty();
    }
  }
}
