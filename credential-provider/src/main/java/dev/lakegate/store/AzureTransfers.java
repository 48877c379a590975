package dev.lakegate.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lakegate.concurrent.Parallel;
import dev.lakegate.path.StorageUrl;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpHeaders;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.entity.ByteArrayEntity;

/** Whole-object transfers through the Blob API, which also copies between accounts by itself. */
final class AzureTransfers extends StoreClient {
  private static final long COPY_BLOCK_BYTES = 100L << 20;

  /** A server-side copy takes three requests, and streaming a file takes two. */
  private static final long MIN_SERVER_COPY_BYTES = 1 << 20;

  private static final int PARALLEL_COPY_BLOCKS = 8;
  private static final Set<String> NAME_TAKEN = Set.of("BlobAlreadyExists", "ConditionNotMet");

  private final BlobService blobs;

  /** Sources that this account cannot reach, as when a firewall stands between the two. */
  private final Set<String> unreachableSources = ConcurrentHashMap.newKeySet();

  AzureTransfers(FileSystem fs, BlobService blobs) {
    super(fs);
    this.blobs = blobs;
  }

  @Override
  long head(StorageUrl url) throws IOException {
    return properties(url).firstValueAsLong("Content-Length").orElseThrow();
  }

  private HttpHeaders properties(StorageUrl url) throws IOException {
    return blobs.headers(url, () -> blobs.request("HEAD", url, ""));
  }

  @Override
  public Download get(StorageUrl url, long offset, long length) throws IOException {
    Http.Reply reply =
        blobs.send(
            url,
            () -> {
              RequestBuilder request = blobs.request("GET", url, "");
              Http.range(offset, length).ifPresent(range -> request.addHeader("x-ms-range", range));
              return request;
            });
    // A blob's stored MD5 is whatever its writer claimed, and Hadoop's is not of the content.
    return Http.download(reply.headers(), reply.body(), Optional.empty());
  }

  @Override
  public Optional<String> put(
      StorageUrl url, Content content, long length, Optional<String> md5, boolean ifAbsent)
      throws IOException {
    try (Reopening body = new Reopening(content)) {
      HttpHeaders stored =
          blobs.headers(
              url,
              () -> {
                RequestBuilder request =
                    blobs
                        .request("PUT", url, "")
                        .addHeader("x-ms-blob-type", "BlockBlob")
                        .setEntity(Http.body(body.get(), length));
                md5.ifPresent(hex -> request.addHeader("Content-MD5", Http.contentMd5(hex)));
                return ifAbsent ? request.addHeader("If-None-Match", "*") : request;
              });
      return md5(stored, "Content-MD5");
    } catch (BlobService.Refusal e) {
      throw NAME_TAKEN.contains(e.code) ? new FileAlreadyExistsException(url.toString()) : e;
    }
  }

  @Override
  public boolean verifiesMd5() {
    return true;
  }

  @Override
  public Optional<Upload> startUpload(StorageUrl url) {
    return Optional.of(new Blocks(url));
  }

  @Override
  public boolean copyWithin(StoreClient source, StorageUrl from, StorageUrl to, long length)
      throws IOException {
    if (!(source instanceof AzureTransfers origin)
        || length < MIN_SERVER_COPY_BYTES
        || unreachableSources.contains(from.authority())) {
      return false;
    }
    HttpHeaders head = origin.properties(from);
    long actual = head.firstValueAsLong("Content-Length").orElseThrow();
    if (actual != length) {
      throw new LengthMismatch(from, length, actual);
    }
    Blocks blocks = new Blocks(to);
    int count = Math.toIntExact((length + COPY_BLOCK_BYTES - 1) / COPY_BLOCK_BYTES);
    try {
      Parallel.forEachIo(
          IntStream.range(0, count).iterator(),
          Math.min(count, PARALLEL_COPY_BLOCKS),
          index -> {
            long offset = index * COPY_BLOCK_BYTES;
            blobs.headers(
                to,
                () -> {
                  RequestBuilder request =
                      blocks
                          .request(index)
                          .addHeader("x-ms-copy-source", origin.blobs.signedUrl(from, ""))
                          .addHeader(
                              "x-ms-source-range",
                              Http.range(offset, Math.min(COPY_BLOCK_BYTES, length - offset))
                                  .orElseThrow())
                          .addHeader("x-ms-source-if-match", head.firstValue("ETag").orElseThrow())
                          .setEntity(new ByteArrayEntity(new byte[0]));
                  origin
                      .blobs
                      .bearer()
                      .ifPresent(
                          token -> request.addHeader("x-ms-copy-source-authorization", token));

                  return request;
                });
          });
    } catch (BlobService.Refusal e) {
      if (!e.code.equals("CannotVerifyCopySource")) {
        throw e;
      }
      unreachableSources.add(from.authority());
      return false;
    }
    blocks.complete(count);
    return true;
  }

  private final class Blocks implements Upload {
    private final StorageUrl url;

    /** Keeps two writers of one blob from committing each other's blocks. */
    private final String writer = UUID.randomUUID().toString();

    Blocks(StorageUrl url) {
      this.url = url;
    }

    RequestBuilder request(int index) {
      return blobs.request(
          "PUT", url, "comp=block&blockid=" + URLEncoder.encode(blockId(index), UTF_8) + "&");
    }

    private String blockId(int index) {
      return Base64.getEncoder()
          .encodeToString(String.format(Locale.ROOT, "%s%06d", writer, index).getBytes(UTF_8));
    }

    @Override
    public Optional<String> part(int index, Content content, long length) throws IOException {
      try (Reopening body = new Reopening(content)) {
        return md5(
            blobs.headers(url, () -> request(index).setEntity(Http.body(body.get(), length))),
            "Content-MD5");
      }
    }

    @Override
    public void complete(int parts) throws IOException {

      String list =
          IntStream.range(0, parts)
              .mapToObj(index -> "<Latest>" + blockId(index) + "</Latest>")
              .collect(
                  joining(
                      "", "<?xml version=\"1.0\" encoding=\"utf-8\"?><BlockList>", "</BlockList>"));
      blobs.headers(
          url,
          () ->
              blobs
                  .request("PUT", url, "comp=blocklist&")
                  .setEntity(new ByteArrayEntity(list.getBytes(UTF_8))));
    }

    @Override
    public void abort() {
      // Azure has no such call; it drops uncommitted blocks after a week.
    }
  }

  private static Optional<String> md5(HttpHeaders headers, String name) {
    return headers
        .firstValue(name)
        .map(base64 -> HexFormat.of().formatHex(Base64.getDecoder().decode(base64)));
  }
}
