package dev.lakegate.sql.move;

import static java.util.Objects.requireNonNull;

import dev.lakegate.catalog.Dialect;
import dev.lakegate.catalog.Securable;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.catalog.SecurableType;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.engine.delta.LogFacts;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.copy.Totals;
import dev.lakegate.sql.move.Plan.Line;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds all that resolves under the old URL, groups it in units, and writes a line for each. */
final class Planner {

  private final Move move;
  private final Ends ends;
  private final boolean withoutHistory;
  private final Map<Securable, SecurableInfo> objects = new LinkedHashMap<>();
  private final Map<String, LogFacts.LiveFiles> live = new ConcurrentHashMap<>();
  private final Obstacles obstacles;

  Planner(Move move, boolean withoutHistory) {
    this.move = move;
    this.ends = move.ends();
    this.withoutHistory = withoutHistory;
    Survey.outsideMove(move).forEach(info -> objects.put(info.securable(), info));
    this.obstacles = new Obstacles(move, objects);
  }

  Plan plan() {
    List<Unit> units = units();
    List<Line> lines = new ArrayList<>();
    if (move.client().dialect() == Dialect.DATABRICKS) {
      for (Unit unit : units) {
        lines.addAll(
            Parallel.map(
                unit.members(),
                Unit.WIDTH,
                member ->
                    Line.of(
                        member.securable(),
                        "clone and regrant",
                        Optional.empty(),
                        Stream.concat(
                                obstacles.unsupported(unit, member).stream(),
                                Stream.of(CloneRoute.REASON))
                            .toList(),
                        CloneRoute.statements(move.client(), unit, member, info(member)))));
      }
      return new Plan(units, lines, live);
    }
    Rights rights = new Rights(move.client(), List.copyOf(objects.values()));
    Pointers pointers = Pointers.intoOldSide(move, units);
    for (Unit unit : units) {
      lines.addAll(
          Parallel.map(unit.members(), Unit.WIDTH, member -> line(unit, member, rights, pointers)));
    }
    lines.addAll(obstacles.outsiders(units, pointers));
    Plan plan = new Plan(units, lines, live);
    List<String> blockers = new ArrayList<>(rights.forMove(move.location()));
    blockers.addAll(move.index().conflicts(ends, plan.claims()));
    if (!blockers.isEmpty()) {
      lines.add(0, Line.blocking(ends, blockers));
    }
    return plan;
  }

  private List<Unit> units() {
    Map<Securable, List<Member>> rebuilt = new LinkedHashMap<>();
    List<Member> single = new ArrayList<>();
    for (SecurableInfo info : objects.values()) {
      Optional<Securable> root =
          info.securable().containers().stream().filter(rebuilt::containsKey).findFirst();
      if (root.isPresent()) {
        requireNonNull(rebuilt.get(root.get())).add(Member.of(info, ends));
      } else if (info.location().or(info::storageRoot).filter(ends.from()::contains).isPresent()) {
        (Kind.of(info) == Kind.CONTAINER
                ? rebuilt.computeIfAbsent(info.securable(), key -> new ArrayList<>())
                : single)
            .add(Member.of(info, ends));
      }
    }
    List<List<Member>> groups = new ArrayList<>(rebuilt.values());
    for (int start = 0; start < single.size(); start += Unit.WIDTH) {
      groups.add(single.subList(start, Math.min(single.size(), start + Unit.WIDTH)));
    }
    return groups.stream()
        .map(members -> new Unit(UUID.randomUUID().toString(), List.copyOf(members)))
        .toList();
  }

  private SecurableInfo info(Member member) {
    return requireNonNull(objects.get(member.securable()));
  }

  private Line line(Unit unit, Member member, Rights rights, Pointers pointers) {
    List<String> blockers = new ArrayList<>(obstacles.unsupported(unit, member));
    blockers.addAll(rights.forMember(unit, member));
    blockers.addAll(obstacles.misplaced(unit, member));
    if (member.kind() == Kind.CONTAINER && member.type() == SecurableType.SCHEMA) {
      Survey.immovable(move.client(), info(member))
          .forEach(
              name ->
                  blockers.add(
                      "The "
                          + name
                          + " cannot be carried over. Drop it, and create it again after the move."));
    }
    Optional<Totals> size = Optional.empty();
    String note =
        member.copied() && !member.kind().isDelta()
            ? "Its writers cannot be fenced. FINALIZE refuses if one has written to the old place."
            : "";
    if (blockers.isEmpty() && member.copied()) {
      try {
        Contents all = obstacles.inspect(member, pointers, blockers);
        size = Optional.of(all.totals());
        if (withoutHistory && member.kind().isDelta()) {
          LogFacts.LiveFiles files =
              LogFacts.liveFiles(move.session(), member.securable().name(), false);
          live.put(member.id(), files);
          Totals kept = all.current(files, move.folder(member, Side.OLD)).totals();
          note =
              String.format(
                  Locale.ROOT,
                  "WITHOUT HISTORY leaves %d files (%d bytes) behind. Time travel, RESTORE and the change feed will fail for earlier versions, as after VACUUM, and so will a stream that has not caught up.",
                  all.totals().files() - kept.files(),
                  all.totals().bytes() - kept.bytes());
          size = Optional.of(kept);
        }
      } catch (CancellationException e) {
        throw e;
      } catch (Exception e) {
        blockers.add(
            LakegateException.within(e)
                .map(LakegateException::detail)
                .orElse("Its files cannot be read: " + e.getMessage()));
      }
    }
    return Line.of(member.securable(), method(member), size, blockers, note);
  }

  private String method(Member member) {
    return switch (member.kind()) {
      case CONTAINER -> "rebuild and swap names";
      case VIEW -> "create again";
      default -> {
        if (!member.copied()) {
          yield "register again in place";
        }
        if (!member.kind().isDelta()) {
          yield "copy files";
        }
        yield withoutHistory ? "copy current snapshot" : "copy with history";
      }
    };
  }
}
