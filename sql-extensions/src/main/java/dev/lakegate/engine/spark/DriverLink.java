package dev.lakegate.engine.spark;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.lakegate.concurrent.Parallel;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.util.RpcUtils;
import scala.PartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Messages from executors to the driver, over Spark's RPC. Spark's plugin channel would serve one
 * at a time, so a slow catalog would hold up every executor. Requests are signed and replies
 * sealed, whatever Spark's own security is set to.
 */
public final class DriverLink {
  private static final String ENDPOINT = "lakegate";
  private static final ObjectInputFilter KNOWN_CLASSES =
      ObjectInputFilter.Config.createFilter(
          "maxdepth=20;dev.lakegate.**;java.lang.*;java.util.*;java.time.*;!*");
  private static final Set<SparkEnv> STARTED = Collections.newSetFromMap(new WeakHashMap<>());
  private static final LoadingCache<SparkEnv, RpcEndpointRef> DRIVERS =
      Caffeine.newBuilder()
          .weakKeys()
          .build(env -> RpcUtils.makeDriverRef(ENDPOINT, env.conf(), env.rpcEnv()));

  /** Something for the driver to do. It carries data only. */
  public interface Request<T extends Serializable> extends Serializable {
    T runOnDriver();
  }

  private record Refusal(ErrorClass errorClass, String detail) implements Serializable {}

  private DriverLink() {}

  public static boolean isExecutorJvm() {
    SparkEnv env = SparkEnv.get();
    return env != null && !env.executorId().equals("driver");
  }

  /** Starts listening on a cluster's driver, unless that is done. */
  public static synchronized void listen(SparkContext spark) {
    SparkEnv env = spark.env();
    if (!spark.isLocal() && STARTED.add(env)) {
      Answers answers =
          new Answers(env.securityManager().isAuthenticationEnabled(), ExecutorSecret.issue(spark));
      env.rpcEnv().setupEndpoint(ENDPOINT, new Endpoint(env.rpcEnv(), answers));
    }
  }

  /** Has the driver run a request. In local mode that is a plain call. */
  public static <T extends Serializable> T ask(Request<T> request, Class<T> replyType) {
    if (!isExecutorJvm()) {
      return request.runOnDriver();
    }
    RpcEndpointRef driver = DRIVERS.get(SparkEnv.get());
    return ask(
        request,
        replyType,
        ExecutorSecret.received(),
        message -> driver.askSync(message, scala.reflect.ClassTag.apply(byte[][].class)));
  }

  /** Messages are plain arrays, since Spark's RPC threads may not see this jar's classes. */
  static <T extends Serializable> T ask(
      Request<T> request, Class<T> replyType, ExecutorSecret secret, UnaryOperator<byte[][]> send) {
    Envelope.Recipient recipient = new Envelope.Recipient();
    byte[] replyKey = recipient.publicKey();
    byte[] asked = serialize(request);
    byte[][] sealed = send.apply(new byte[][] {replyKey, asked, secret.sign(replyKey, asked)});
    Object reply = deserialize(recipient.open(sealed));
    if (reply instanceof Refusal refusal) {
      throw new LakegateException(refusal.errorClass(), refusal.detail());
    }
    return replyType.cast(reply);
  }

  /** The driver's side. */
  record Answers(boolean sparkAuthenticates, ExecutorSecret secret) {
    byte[][] to(byte[][] message) {
      Serializable reply;
      try {
        requireExecutor(message);
        reply = ((Request<?>) deserialize(message[1])).runOnDriver();
      } catch (LakegateException e) {
        reply = new Refusal(e.errorClass(), e.detail());
      }
      return Envelope.close(serialize(reply), message[0]);
    }

    private void requireExecutor(byte[][] message) {
      if (!sparkAuthenticates && !secret.signed(message[0], message[1], message[2])) {
        throw new LakegateException(
            ErrorClass.INVALID_CONFIGURATION,
            "The driver cannot tell its executors from anyone else who reaches its port, so it gives them no storage key. Set spark.authenticate=true. On a standalone cluster, spark.plugins=dev.lakegate.LakegatePlugin is enough.");
      }
    }
  }

  private record Endpoint(RpcEnv rpcEnv, Answers answers) implements RpcEndpoint {
    @Override
    public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext caller) {
      return Scala.total(
          message -> {
            Parallel.threads().execute(() -> answer((byte[][]) message, caller));
            return BoxedUnit.UNIT;
          });
    }

    private void answer(byte[][] message, RpcCallContext caller) {
      try {
        caller.reply(answers.to(message));
      } catch (RuntimeException e) {
        caller.sendFailure(e);
      }
    }
  }

  private static byte[] serialize(Serializable value) {
    return org.apache.commons.lang3.SerializationUtils.serialize(value);
  }

  private static Object deserialize(byte[] bytes) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      in.setObjectInputFilter(KNOWN_CLASSES);
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(
          "The driver and its executors run different Lakegate jars", e);
    }
  }
}
