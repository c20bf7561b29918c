package dev.tokenband.internal.measure.requestfile;

import java.io.IOException;
import java.util.Optional;

/** The rows of one kind of file, in order. */
interface RowSource {
  /**
   * Empty at the end. Rows that are left out are counted in the {@link Departures}.
   *
   * @throws BadRow for the row on {@link #line}
   */
  Optional<Row> next() throws IOException;

  /** Where the row that is being read begins. */
  long line();
}
