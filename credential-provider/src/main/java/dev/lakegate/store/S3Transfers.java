package dev.lakegate.store;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.lakegate.path.StorageUrl;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.AWSServiceIOException;
import org.apache.hadoop.fs.s3a.Constants;
import org.apache.hadoop.fs.s3a.Invoker;
import org.apache.hadoop.fs.s3a.RemoteFileChangedException;
import org.apache.hadoop.fs.s3a.S3AFileStatus;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.S3ARetryPolicy;
import org.apache.hadoop.fs.s3a.api.RequestFactory;
import org.apache.hadoop.fs.s3a.impl.PutObjectOptions;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.AbortMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Response;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/** Whole-object transfers on S3A's own client, with its encryption settings and retry policy. */
final class S3Transfers extends StoreClient {
  private static final long MAX_SINGLE_COPY_BYTES = 5L << 30;
  private static final long MAX_QUICK_COPY_BYTES = 128 << 20;
  private static final Pattern MD5_ETAG = Pattern.compile("\"?([0-9a-f]{32})\"?");

  /** S3 answers 409 while another conditional write of the key is under way, and S3A gives up. */
  private static final FailsafeExecutor<PutObjectResponse> RACE_RETRY =
      Failsafe.with(
          RetryPolicy.<PutObjectResponse>builder()
              .handleIf(
                  failure ->
                      failure instanceof AWSServiceIOException refusal
                          && refusal.statusCode() == 409)
              .withBackoff(Duration.ofMillis(50), Duration.ofSeconds(2))
              .withMaxRetries(8)
              .build());

  private final S3Client s3;
  private final RequestFactory requests;
  private final Invoker invoker;
  private final CredentialFeed feed;
  private final S3Shortcut shortcut;
  private final boolean conditionalWrites;

  @SuppressWarnings("VisibleForTests") // The factory is the only way to S3A's encryption headers.
  S3Transfers(S3AFileSystem fs, CredentialFeed feed) {
    super(fs);
    this.s3 = fs.getS3AInternals().getAmazonS3Client("whole-object transfers");
    this.requests = fs.getRequestFactory();
    this.invoker = new Invoker(new S3ARetryPolicy(fs.getConf()), Invoker.LOG_EVENT);
    this.feed = feed;
    this.shortcut =
        new S3Shortcut(
            fs,
            s3,
            feed,
            requests
                .newPutObjectRequestBuilder("k", PutObjectOptions.defaultOptions(), 0, false)
                .build());
    this.conditionalWrites =
        fs.getConf().getBoolean(Constants.FS_S3A_CONDITIONAL_CREATE_ENABLED, true);
  }

  @Override
  long head(StorageUrl url) throws IOException {
    return headObject(url).contentLength();
  }

  private HeadObjectResponse headObject(StorageUrl url) throws IOException {
    return retry(
        "read", url, () -> s3.headObject(requests.newHeadObjectRequestBuilder(url.key()).build()));
  }

  @Override
  public Download get(StorageUrl url, long offset, long length) throws IOException {
    Optional<String> range = Http.range(offset, length);
    Optional<Http.Reply> quick = shortcut.get(url.key(), range);
    if (quick.isPresent()) {
      return Http.download(quick.get().headers(), quick.get().body(), md5(quick.get().headers()));
    }
    GetObjectRequest.Builder request = requests.newGetObjectRequestBuilder(url.key());
    range.ifPresent(request::range);
    ResponseInputStream<GetObjectResponse> body =
        retry("read", url, () -> s3.getObject(request.build()));
    HttpHeaders headers = headers(body.response());
    return Http.download(headers, body, md5(headers));
  }

  private static HttpHeaders headers(S3Response response) {
    return Http.headers(response.sdkHttpResponse().headers());
  }

  @Override
  public Optional<String> put(
      StorageUrl url, Content content, long length, Optional<String> md5, boolean ifAbsent)
      throws IOException {
    Optional<String> base64Md5 = md5.map(Http::contentMd5);
    Optional<HttpHeaders> quick =
        ifAbsent
            ? Optional.empty()
            : shortcut.put(
                url.key(),
                content,
                length,
                plain -> base64Md5.ifPresent(sum -> plain.putHeader("Content-MD5", sum)));
    if (quick.isPresent()) {
      return md5(quick.get());
    }
    PutObjectRequest.Builder request =
        requests.newPutObjectRequestBuilder(
            url.key(), PutObjectOptions.defaultOptions(), length, false);
    base64Md5.ifPresent(request::contentMD5);
    if (ifAbsent && conditionalWrites) {
      request.ifNoneMatch("*");
    } else if (ifAbsent && fs().exists(path(url))) {
      throw new FileAlreadyExistsException(url.toString());
    }
    try {
      return md5(
          headers(
              RACE_RETRY.get(
                  () ->
                      upload(url, content, length, body -> s3.putObject(request.build(), body)))));
    } catch (FailsafeException e) {
      if (e.getCause() instanceof RemoteFileChangedException) {
        throw new FileAlreadyExistsException(url.toString());
      }
      throw e.getCause() instanceof IOException failure
          ? failure
          : new InterruptedIOException("Interrupted while writing " + url);
    }
  }

  @Override
  public boolean verifiesMd5() {
    return true;
  }

  @Override
  public Optional<Upload> startUpload(StorageUrl url) throws IOException {
    CreateMultipartUploadRequest start =
        requests
            .newMultipartUploadRequestBuilder(url.key(), PutObjectOptions.defaultOptions())
            .build();
    String id = retry("start upload", url, () -> s3.createMultipartUpload(start)).uploadId();
    Map<Integer, CompletedPart> parts = new ConcurrentSkipListMap<>();
    return Optional.of(
        new Upload() {
          @Override
          public Optional<String> part(int index, Content content, long length) throws IOException {
            Optional<HttpHeaders> quick =
                shortcut.put(
                    url.key(),
                    content,
                    length,
                    plain ->
                        plain
                            .putRawQueryParameter("partNumber", Integer.toString(index + 1))
                            .putRawQueryParameter("uploadId", id));
            UploadPartRequest request =
                requests
                    .newUploadPartRequestBuilder(url.key(), id, index + 1, false, length)
                    .build();
            HttpHeaders stored =
                quick.isPresent()
                    ? quick.get()
                    : headers(upload(url, content, length, body -> s3.uploadPart(request, body)));
            parts.put(
                index,
                CompletedPart.builder()
                    .partNumber(index + 1)
                    .eTag(stored.firstValue("ETag").orElseThrow())
                    .build());
            return md5(stored);
          }

          @Override
          public void complete(int count) throws IOException {
            CompleteMultipartUploadRequest request =
                requests
                    .newCompleteMultipartUploadRequestBuilder(
                        url.key(),
                        id,
                        List.copyOf(parts.values()),
                        PutObjectOptions.defaultOptions())
                    .build();
            retry("complete upload", url, () -> s3.completeMultipartUpload(request));
          }

          @Override
          public void abort() throws IOException {
            AbortMultipartUploadRequest request =
                requests.newAbortMultipartUploadRequestBuilder(url.key(), id).build();
            retry("abort upload", url, () -> s3.abortMultipartUpload(request));
          }
        });
  }

  /** S3 copies only if the target's credential can also read the source. */
  @Override
  public boolean copyWithin(StoreClient source, StorageUrl from, StorageUrl to, long length)
      throws IOException {
    if (length > MAX_SINGLE_COPY_BYTES || !feed.lease().root().contains(from)) {
      return false;
    }
    HeadObjectResponse head = headObject(from);
    if (head.contentLength() != length) {
      throw new LengthMismatch(from, length, head.contentLength());
    }
    copy(from, to, head);
    return true;
  }

  private void copy(StorageUrl from, StorageUrl to, HeadObjectResponse head) throws IOException {
    CopyObjectRequest request =
        requests
            .newCopyObjectRequestBuilder(from.key(), to.key(), head)
            .copySourceIfMatch(head.eTag())
            .build();
    retry("copy", from, () -> s3.copyObject(request));
  }

  @Override
  public FSDataOutputStream createUnique(StorageUrl url, boolean overwrite) throws IOException {
    FSDataOutputStreamBuilder<?, ?> file = fs().createFile(path(url));
    file.opt(Constants.FS_S3A_CREATE_PERFORMANCE, true);
    // A conditional write would refuse its own repeat after a lost reply.
    return file.overwrite(true).recursive().build();
  }

  /** S3A's rename takes ten requests, but copies a large file in parallel parts. */
  @Override
  public void publish(StorageUrl staged, StorageUrl target) throws IOException {
    HeadObjectResponse head = headObject(staged);
    if (head.contentLength() > MAX_QUICK_COPY_BYTES) {
      super.publish(staged, target);
    } else {
      copy(staged, target, head);
    }
  }

  @Override
  public FileStatus status(StorageUrl url, Download seen) {
    Path path = path(url);
    return new S3AFileStatus(
        seen.objectLength(),
        seen.modified(),
        path,
        fs().getDefaultBlockSize(path),
        "",
        seen.version(),
        null);
  }

  @Override
  public boolean opensWithGet() {
    return shortcut.works();
  }

  @Override
  public boolean isFlat() {
    return true;
  }

  @Override
  public List<FileStatus> listFrom(StorageUrl folder, String firstName) throws IOException {
    String prefix = folder.key() + "/";
    // Listing starts after a key, so start just short of the first name.
    ListObjectsV2Request request =
        requests
            .newListObjectsV2RequestBuilder(prefix, "/", 1000)
            .startAfter(prefix + firstName.substring(0, firstName.length() - 1))
            .build();
    return retry(
        "list",
        folder,
        () ->
            s3.listObjectsV2Paginator(request).contents().stream()
                .filter(object -> object.key().substring(prefix.length()).compareTo(firstName) >= 0)
                .map(
                    object ->
                        new FileStatus(
                            object.size(),
                            false,
                            1,
                            fs().getDefaultBlockSize(path(folder)),
                            object.lastModified().toEpochMilli(),
                            path(folder.resolve(List.of(object.key().substring(prefix.length()))))))
                .toList());
  }

  private <T> T upload(StorageUrl url, Content content, long length, Function<RequestBody, T> send)
      throws IOException {
    try (Reopening body = new Reopening(content)) {
      return retry(
          "write",
          url,
          () ->
              send.apply(
                  RequestBody.fromContentProvider(body::get, length, "application/octet-stream")));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private <T> T retry(String action, StorageUrl url, CallableRaisingIOE<T> request)
      throws IOException {
    return invoker.retry(action, url.toString(), true, request);
  }

  /** An ETag is the MD5 only for an object that went up whole and has no key of its own. */
  private static Optional<String> md5(HttpHeaders head) {
    Matcher matcher = MD5_ETAG.matcher(head.firstValue("ETag").orElse(""));
    boolean plain =
        head.firstValue("x-amz-server-side-encryption-customer-algorithm").isEmpty()
            && head.firstValue("x-amz-server-side-encryption").orElse("AES256").equals("AES256");
    return plain && matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
  }
}
