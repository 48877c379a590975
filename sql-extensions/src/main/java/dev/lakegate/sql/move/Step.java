package dev.lakegate.sql.move;

/** What an entry of the journal records. */
enum Step {
  /** A new move has begun. */
  STARTED,
  /** A mover is alive. No step was taken, but a rollback may have read newer permits. */
  WORKING,
  /** The catalog has set storage aside for managed tables. */
  STAGED,
  /** All files were copied once. */
  SYNCED,
  /** A unit is about to be closed to writers. A run that finds this reopens the old side. */
  CLOSING,
  /** The old side of that unit is in use again. */
  REOPENED,
  /** The unit's copy is final and verified. A run that finds this opens the new side. */
  OPENING,
  /** The new side of that unit is in use. */
  OPENED,
  MOVED,
  /** A rollback is about to close the new side. */
  RETURNING,
  /** It found a write there, and has opened the new side again. */
  STAYING,
  /** It found none, and is about to open the old side. */
  RESTORING,
  RESTORED,
  ROLLED_BACK,
  /** No late write was found, and the old containers are about to be dropped. */
  FINALIZING,
  FINALIZED,
  /** The mover has stopped, and another may start at once. */
  RELEASED
}
