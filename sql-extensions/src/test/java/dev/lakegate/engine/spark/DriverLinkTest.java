package dev.lakegate.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class DriverLinkTest {
  private static final ExecutorSecret ISSUED = new ExecutorSecret("issued");

  private record KeyRequest() implements DriverLink.Request<String> {
    @Override
    public String runOnDriver() {
      return "a storage key";
    }
  }

  private static String ask(ExecutorSecret secret, UnaryOperator<byte[][]> driver) {
    return DriverLink.ask(new KeyRequest(), String.class, secret, driver);
  }

  @Test
  void onlyAnExecutorGetsAnAnswer() {
    DriverLink.Answers open = new DriverLink.Answers(false, ISSUED);
    assertThat(ask(ISSUED, open::to)).isEqualTo("a storage key");
    assertThatThrownBy(() -> ask(ExecutorSecret.received(), open::to))
        .hasMessageContaining("spark.authenticate=true");
    assertThat(ask(ExecutorSecret.received(), new DriverLink.Answers(true, ISSUED)::to))
        .isEqualTo("a storage key");
  }

  @Test
  void anOverheardSignatureServesNoOtherReader() {
    DriverLink.Answers open = new DriverLink.Answers(false, ISSUED);
    byte[][] overheard = new byte[1][];
    ask(
        ISSUED,
        message -> {
          overheard[0] = message[2];
          return open.to(message);
        });
    assertThatThrownBy(
            () ->
                ask(
                    ExecutorSecret.received(),
                    message -> open.to(new byte[][] {message[0], message[1], overheard[0]})))
        .hasMessageContaining("no storage key");
  }
}
