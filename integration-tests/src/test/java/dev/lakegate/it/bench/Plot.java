package dev.lakegate.it.bench;

import java.util.List;
import java.util.Map;
import org.apache.commons.text.StringEscapeUtils;

/** Draws ratios on a log axis: a line for each case, and on it a dot for each size. */
final class Plot {
  private static final int LINE_HEIGHT = 16;
  private static final int TOP = 48;
  private static final int WIDTH = 1040;
  private static final int X_OF_EQUAL = 700;
  private static final int PIXELS_TO_DOUBLE = 44;
  private static final double LEAST = 1 / 16.0;
  private static final double MOST = 64;

  private Plot() {}

  /** Each case has its rows from the smallest input to the largest. */
  static String draw(Map<String, List<Results.Row>> cases) {
    int height = TOP + LINE_HEIGHT * cases.size();
    StringBuilder svg = new StringBuilder();
    svg.append(
        """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %1$d %2$d" font-family="sans-serif" font-size="11">
        <rect width="%1$d" height="%2$d" fill="white"/>
        <text x="8" y="16" font-weight="bold">Times as fast as the baseline. A larger dot is a larger input, and the figure is the largest one's.</text>
        """
            .formatted(WIDTH, height));
    for (double tick = LEAST; tick <= MOST; tick *= 2) {
      svg.append(
          """
          <path d="M%1$d %2$dV%3$d" stroke="%4$s"/><text x="%1$d" y="34" text-anchor="middle">%5$s</text>
          """
              .formatted(
                  x(tick),
                  TOP - 10,
                  height,
                  tick == 1 ? "#333" : "#ddd",
                  tick < 1 ? "1/" + (int) (1 / tick) : (int) tick + "×"));
    }
    int y = TOP;
    for (Map.Entry<String, List<Results.Row>> line : cases.entrySet()) {
      svg.append(line(line.getKey(), line.getValue(), y));
      y += LINE_HEIGHT;
    }
    return svg.append("</svg>\n").toString();
  }

  private static String line(String label, List<Results.Row> rows, int y) {
    StringBuilder line = new StringBuilder();
    line.append(
        """
        <path d="M8 %1$dH%2$d" stroke="#eee"/><text x="8" y="%3$d">%4$s</text><text x="%2$d" y="%3$d" text-anchor="end">%5$s×</text>
        """
            .formatted(
                y + LINE_HEIGHT / 2,
                WIDTH - 8,
                y + 4,
                StringEscapeUtils.escapeXml10(label),
                Results.rounded(rows.get(rows.size() - 1).ratio())));
    // The largest goes first, so that it hides no other.
    for (int rank = 0; rank < rows.size(); rank++) {
      double ratio = rows.get(rows.size() - 1 - rank).ratio();
      line.append(
          "<circle cx=\"%d\" cy=\"%d\" r=\"%s\" fill=\"%s\" stroke=\"white\"/>\n"
              .formatted(
                  x(ratio), y, Math.max(2, 6.5 - 1.75 * rank), ratio < 1 ? "#d9480f" : "#1971c2"));
    }
    return line.toString();
  }

  /** A ratio beyond the axis is drawn at its end. */
  private static int x(double ratio) {
    double shown = Math.max(LEAST, Math.min(MOST, ratio));
    return X_OF_EQUAL + (int) Math.round(PIXELS_TO_DOUBLE * Math.log(shown) / Math.log(2));
  }
}
