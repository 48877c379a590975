package dev.lakegate.sql.move;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakegate.sql.move.JournalEntry.Header;
import dev.lakegate.sql.move.JournalEntry.Staged;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the newest move of a journal stands: its entries, folded. */
final class MoveState {
  private static final Set<Step> ENDED = EnumSet.of(Step.ROLLED_BACK, Step.FINALIZED);

  private final Map<String, Unit> units = new LinkedHashMap<>();
  private final Map<String, Step> unitSteps = new HashMap<>();
  private final Map<String, Staged> staged = new HashMap<>();
  private final Map<Step, Long> times = new EnumMap<>(Step.class);
  private final Set<String> syncedNames = new HashSet<>();
  private @Nullable Header header;
  private @Nullable JournalEntry last;
  private Tally.Counts progress = new Tally().counts();
  private Step phase = Step.FINALIZED;
  private Step beforeReturning = Step.STARTED;
  private int generation;
  private boolean retiring;
  private long retiredAt;

  synchronized void apply(JournalEntry entry) {
    JournalEntry.Detail detail = entry.detail();
    if (entry.step() == Step.STARTED) {
      header = requireNonNull(detail.move());
      Stream.of(units, unitSteps, staged, times).forEach(Map::clear);
      syncedNames.clear();
    }
    syncedNames.addAll(requireNonNullElse(detail.synced(), List.of()));
    last = entry;
    times.put(entry.step(), entry.at());
    if (entry.progress().objects() > 0) {
      progress = entry.progress();
    }
    requireNonNullElse(detail.units(), List.<Unit>of())
        .forEach(unit -> units.put(unit.key(), unit));
    switch (entry.step()) {
      case WORKING, RELEASED -> {}
      case STAGED -> {
        staged.clear();
        staged.putAll(requireNonNull(detail.staged()));
      }
      case CLOSING -> {
        requireNonNull(detail.units()).forEach(unit -> unitSteps.put(unit.key(), Step.CLOSING));
        phase = Step.CLOSING;
      }
      case REOPENED -> units.remove(detail.unit());
      case OPENING, OPENED -> {
        Unit unit = requireNonNull(units.get(detail.unit()));
        unitSteps.put(unit.key(), entry.step());
        // From here on that storage may hold a live table, and must never be taken for a leftover.
        Set<@Nullable String> twins = new HashSet<>();
        unit.members().forEach(member -> twins.add(member.twinId()));
        staged.values().removeIf(place -> twins.contains(place.id()));
      }
      case SYNCED -> phase = units.isEmpty() ? Step.SYNCED : phase;
      case RETURNING -> {
        // An entry whose reply was lost is written twice.
        beforeReturning = phase == Step.RETURNING ? beforeReturning : phase;
        phase = Step.RETURNING;
      }
      case STAYING -> phase = beforeReturning;
      default -> phase = entry.step();
    }
    retiring |= entry.step() == Step.OPENED;
    if (entry.step() == Step.STAYING || (entry.step() == Step.MOVED && retiring)) {
      retiredAt = entry.at();
      retiring &= entry.step() == Step.STAYING;
    }
    if (entry.step() == Step.FINALIZED) {
      generation++;
    }
  }

  synchronized boolean exists() {
    return header != null;
  }

  /** Whether a move has begun, and was neither finalized nor rolled back. */
  synchronized boolean unfinished() {
    return !ENDED.contains(phase);
  }

  synchronized boolean returning() {
    return phase == Step.RETURNING || phase == Step.RESTORING || phase == Step.RESTORED;
  }

  synchronized Header header() {
    return requireNonNull(header);
  }

  synchronized Step phase() {
    return phase;
  }

  /** The number of finalized moves. Copies from before the last of them are no longer ours. */
  synchronized int generation() {
    return generation;
  }

  synchronized Map<String, Staged> staged() {
    return Map.copyOf(staged);
  }

  synchronized List<Unit> units(Step... steps) {
    return units.values().stream()
        .filter(unit -> Arrays.asList(steps).contains(unitSteps.get(unit.key())))
        .toList();
  }

  /** The units whose new side is in use, or may be. */
  synchronized List<Unit> switched() {
    return units(Step.OPENING, Step.OPENED);
  }

  /** When the old side last had its grants. Carrying late files over does not change that. */
  synchronized long retiredAt() {
    return retiredAt;
  }

  /** The objects that the move's earlier statements synced. */
  synchronized Set<String> syncedNames() {
    return Set.copyOf(syncedNames);
  }

  /** When a step was last recorded; 0 if never. */
  synchronized long timeOf(Step step) {
    return times.getOrDefault(step, 0L);
  }

  synchronized Optional<JournalEntry> last() {
    return Optional.ofNullable(last);
  }

  synchronized Tally.Counts progress() {
    return progress;
  }

  /** The state as users see it. */
  synchronized String label() {
    return switch (phase) {
      case STARTED -> "SYNCING";
      case CLOSING -> "CUTTING_OVER";
      case RETURNING, RESTORING, RESTORED -> "ROLLING_BACK";
      default -> phase.name();
    };
  }
}
