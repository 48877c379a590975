package dev.lakegate.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpHeaders;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.entity.InputStreamEntity;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;

/**
 * The connections for whole-object transfers, shared by all tables since they carry no identity.
 * The client is Apache's, because the JDK's cannot time out a body that falls silent.
 */
final class Http {
  private static final int MAX_CONNECTIONS = 4096;
  private static final int BUFFER_BYTES = 128 << 10;

  private static final CloseableHttpClient CLIENT =
      HttpClients.custom()
          .useSystemProperties()
          .disableAutomaticRetries()
          .disableAuthCaching()
          .disableContentCompression()
          .disableCookieManagement()
          .disableRedirectHandling()
          .setMaxConnTotal(MAX_CONNECTIONS)
          .setMaxConnPerRoute(MAX_CONNECTIONS)
          .setConnectionTimeToLive(1, TimeUnit.MINUTES)
          .setDefaultRequestConfig(
              RequestConfig.custom()
                  .setConnectTimeout(20_000)
                  .setSocketTimeout(120_000)
                  .setNormalizeUri(false)
                  .build())
          .build();

  /** The body must be closed, which frees the connection. */
  record Reply(int status, HttpHeaders headers, InputStream body) {
    boolean succeeded() {
      return status / 100 == 2;
    }
  }

  private Http() {}

  static Reply send(RequestBuilder request) throws IOException {
    CloseableHttpResponse response = CLIENT.execute(request.build());
    return new Reply(
        response.getStatusLine().getStatusCode(),
        headers(
            Stream.of(response.getAllHeaders())
                .collect(
                    Collectors.groupingBy(
                        header -> header.getName().toLowerCase(Locale.ROOT),
                        Collectors.mapping(Header::getValue, Collectors.toList())))),
        response.getEntity() == null
            ? InputStream.nullInputStream()
            : response.getEntity().getContent());
  }

  static HttpHeaders headers(Map<String, List<String>> values) {
    return HttpHeaders.of(values, (name, value) -> true);
  }

  /** Apache's own entity copies 4 KiB at a time, and the system calls cost more than the copy. */
  static HttpEntity body(InputStream content, long length) {
    return new InputStreamEntity(content, length) {
      @Override
      public void writeTo(OutputStream out) throws IOException {
        IOUtils.copyLarge(content, out, new byte[(int) Math.min(length + 1, BUFFER_BYTES)]);
      }
    };
  }

  /** The value of a Content-MD5 header, from an MD5 in hexadecimal. */
  static String contentMd5(String hex) {
    return Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex));
  }

  /** The value of a Range header, or nothing for the whole object. */
  static Optional<String> range(long offset, long length) {
    return length == StoreClient.TO_END && offset == 0
        ? Optional.empty()
        : Optional.of(
            "bytes=" + offset + "-" + (length == StoreClient.TO_END ? "" : offset + length - 1));
  }

  static StoreClient.Download download(
      HttpHeaders headers, InputStream body, Optional<String> md5) {
    return new StoreClient.Download(
        body,
        Long.parseLong(
            headers
                .firstValue("Content-Range")
                .map(range -> range.substring(range.indexOf('/') + 1))
                .or(() -> headers.firstValue("Content-Length"))
                .orElseThrow()),
        DateTimeFormatter.RFC_1123_DATE_TIME
            .parse(headers.firstValue("Last-Modified").orElseThrow(), Instant::from)
            .toEpochMilli(),
        headers.firstValue("ETag").orElse(""),
        md5);
  }
}
