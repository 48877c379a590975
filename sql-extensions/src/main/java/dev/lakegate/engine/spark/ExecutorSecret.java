package dev.lakegate.engine.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.spark.SparkContext;

/**
 * Tells an application's executors from anyone else who reaches the driver's port. Spark's settings
 * cannot carry it, since the driver hands those to every caller. A standalone master starts
 * executors with it in their environment.
 */
final class ExecutorSecret {
  private static final String VARIABLE = "LAKEGATE_EXECUTOR_SECRET";
  private static final String ALGORITHM = "HmacSHA256";

  private final String value;

  ExecutorSecret(String value) {
    this.value = value;
  }

  /** On the driver. Only executors that are asked for after this call get it. */
  static ExecutorSecret issue(SparkContext spark) {
    String value = UUID.randomUUID().toString();
    spark.executorEnvs().put(VARIABLE, value);
    return new ExecutorSecret(value);
  }

  /** On an executor. One that was given none signs in a way that no driver accepts. */
  static ExecutorSecret received() {
    return new ExecutorSecret(System.getenv().getOrDefault(VARIABLE, "none"));
  }

  byte[] sign(byte[] replyKey, byte[] request) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(value.getBytes(UTF_8), ALGORITHM));
      mac.update(replyKey);
      return mac.doFinal(request);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks " + ALGORITHM, e);
    }
  }

  boolean signed(byte[] replyKey, byte[] request, byte[] signature) {
    return MessageDigest.isEqual(sign(replyKey, request), signature);
  }
}
