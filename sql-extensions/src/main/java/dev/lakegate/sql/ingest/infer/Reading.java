package dev.lakegate.sql.ingest.infer;

import dev.lakegate.sql.ingest.ReadOptions;
import dev.lakegate.sql.ingest.SourceFormat;
import dev.lakegate.sql.ingest.value.Moments;

/**
 * What texts may stand for in a format.
 *
 * @param allText whether a string may be a number or a truth value
 * @param spelledNumbers whether numbers may have decimal commas or grouped thousands
 * @param dates whether a string may be a date or a time
 */
record Reading(boolean allText, boolean spelledNumbers, boolean dates, Moments moments) {
  static Reading of(SourceFormat format, ReadOptions options) {
    return new Reading(
        format.isAllText(),
        format == SourceFormat.CSV || (format.isAllText() && options.notation().isPresent()),
        format != SourceFormat.TEXT && options.flag("inferTimestamp").orElse(true),
        options.moments());
  }
}
