package dev.lakegate.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.s3a.Constants;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.http.HttpEntity;
import org.apache.http.client.methods.RequestBuilder;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * Plain GETs and PUTs, signed by the SDK but sent without its request pipeline, which costs more
 * processor time than a small file's transfer. It reports success or a missing file. On any other
 * outcome the caller repeats the request through the SDK, which knows retries and errors.
 */
final class S3Shortcut {
  private static final AwsV4HttpSigner SIGNER = AwsV4HttpSigner.create();
  private static final Pattern PLAIN_FIELDS =
      Pattern.compile("Bucket|Key|ContentLength|ContentType");
  private static final List<String> SPECIAL_SETTINGS =
      List.of(
          "accesspoint.arn",
          "encryption.algorithm",
          "signing-algorithm",
          "custom.signers",
          "http.signer.class",
          "client.s3.custom.headers",
          "s3.client.factory.impl",
          "proxy.host");

  /** Statuses which say that these requests are not what the store expects. */
  private static final Set<Integer> NOT_UNDERSTOOD = Set.of(301, 307, 400, 403, 501);

  private final String bucket;
  private final String region;
  private final S3Credentials credentials;

  /** The bucket's address, for as long as the shortcut works. */
  private volatile @Nullable SdkHttpRequest address;

  S3Shortcut(S3AFileSystem fs, S3Client s3, CredentialFeed feed, SdkPojo samplePut) {
    this.bucket = fs.getUri().getAuthority();
    this.region = s3.serviceClientConfiguration().region().id();
    this.credentials = new S3Credentials(feed);
    if (isPlain(fs.getConf(), samplePut)) {
      String sample = s3.utilities().getUrl(url -> url.bucket(bucket).key("k")).toString();
      address =
          SdkHttpRequest.builder()
              .uri(URI.create(sample.substring(0, sample.length() - 1)))
              .method(SdkHttpMethod.GET)
              .build();
    }
  }

  private static boolean isPlain(Configuration conf, SdkPojo samplePut) {
    return SPECIAL_SETTINGS.stream()
            .allMatch(key -> conf.getTrimmed(Constants.FS_S3A_PREFIX + key, "").isEmpty())
        && samplePut.sdkFields().stream()
            .filter(field -> !PLAIN_FIELDS.matcher(field.memberName()).matches())
            .map(field -> field.getValueOrDefault(samplePut))
            .allMatch(value -> value == null || (value instanceof Map<?, ?> map && map.isEmpty()));
  }

  /** False for a bucket with encryption or other settings that only the SDK knows. */
  boolean works() {
    return address != null;
  }

  Optional<Http.Reply> get(String key, Optional<String> range) throws IOException {
    return send(key, request -> range.ifPresent(bytes -> request.putHeader("Range", bytes)), null);
  }

  /** The payload is not signed: TLS, and the MD5 in the request or the reply, protect it. */
  Optional<HttpHeaders> put(
      String key, StoreClient.Content content, long length, Consumer<SdkHttpRequest.Builder> more)
      throws IOException {
    if (!works()) {
      return Optional.empty();
    }
    try (InputStream body = content.open()) {
      Optional<Http.Reply> reply =
          send(
              key,
              more.andThen(
                  request ->
                      request
                          .method(SdkHttpMethod.PUT)
                          .putHeader("Content-Type", "application/octet-stream")),
              Http.body(body, length));
      if (reply.isPresent()) {
        reply.get().body().close();
      }
      return reply.map(Http.Reply::headers);
    }
  }

  private Optional<Http.Reply> send(
      String key, Consumer<SdkHttpRequest.Builder> more, @Nullable HttpEntity body)
      throws IOException {
    SdkHttpRequest base = address;
    if (base == null) {
      return Optional.empty();
    }
    SdkHttpRequest.Builder request =
        base.toBuilder().encodedPath(base.encodedPath() + SdkHttpUtils.urlEncodeIgnoreSlashes(key));
    more.accept(request);
    Http.Reply reply;
    try {
      reply = Http.send(signed(request.build()).setEntity(body));
      if (reply.succeeded()) {
        return Optional.of(reply);
      }
      reply.body().close();
    } catch (IOException e) {
      return Optional.empty();
    }
    if (reply.status() == 404 && body == null) {
      throw new FileNotFoundException("No such file: s3://" + bucket + "/" + key);
    }
    if (NOT_UNDERSTOOD.contains(reply.status())) {
      address = null;
    }
    return Optional.empty();
  }

  private RequestBuilder signed(SdkHttpRequest request) {
    SdkHttpRequest signed =
        SIGNER
            .sign(
                signing ->
                    signing
                        .identity(credentials.resolveCredentials())
                        .request(request)
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region)
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                        .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false)
                        .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, false))
            .request();
    RequestBuilder sent = RequestBuilder.create(signed.method().name()).setUri(signed.getUri());
    signed.forEachHeader((name, values) -> values.forEach(value -> sent.addHeader(name, value)));
    return sent;
  }
}
