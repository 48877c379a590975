package dev.lakegate.store;

import static java.util.Objects.requireNonNullElse;

import dev.lakegate.catalog.StorageCredential;
import dev.lakegate.path.StorageUrl;
import java.io.IOException;
import java.net.URI;
import java.util.function.BiConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.s3a.AWSCredentialProviderList;
import org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider;
import org.apache.hadoop.fs.s3a.S3AFileSystem;

/** S3, stores that speak its API, and Cloudflare R2, through Hadoop's S3A. */
final class S3Store implements Store {
  @Override
  @SuppressWarnings("VisibleForTests") // The provider list has no other way to replace an entry.
  public StoreClient open(
      StorageUrl root, Configuration conf, CredentialFeed feed, boolean writeOnce)
      throws IOException {
    // An R2 URL reads r2://bucket@account.r2.cloudflarestorage.com/.
    String[] bucketAndHost = root.authority().split("@", 2);
    String bucket = bucketAndHost[0];
    // Settings for the bucket outrank general ones, so no key of the user's can take over.
    BiConsumer<String, String> set =
        (key, value) -> conf.set("fs.s3a.bucket." + bucket + "." + key, value);
    set.accept("aws.credentials.provider", AnonymousAWSCredentialsProvider.NAME);
    set.accept("delegation.token.binding", "");

    set.accept("bucket.probe", "0");
    // The audit service refuses requests made outside S3A, as whole-object transfers are.
    set.accept("audit.enabled", "false");
    // S3A starts a thread for each task until it has 96, and each client would keep them a minute.
    conf.setIfUnset("fs.s3a.bucket." + bucket + ".threads.keepalivetime", "2s");
    if (writeOnce) {
      set.accept("performance.flags", "create,mkdir");
    }
    StorageCredential.S3Endpoint endpoint = feed.current(StorageCredential.S3Keys.class).endpoint();
    if (endpoint.url() != null) {
      set.accept("endpoint", endpoint.url());
      set.accept("endpoint.region", requireNonNullElse(endpoint.region(), "us-east-1"));
      set.accept("path.style.access", Boolean.toString(endpoint.pathStyle()));
    } else if (bucketAndHost.length == 2) {
      set.accept("endpoint", "https://" + bucketAndHost[1]);
      set.accept("endpoint.region", "auto");
      set.accept("path.style.access", "true");
    }
    if (endpoint.accessPoint() != null) {
      set.accept("accesspoint.arn", endpoint.accessPoint());
    }
    S3AFileSystem fs = new S3AFileSystem();
    fs.initialize(URI.create("s3a://" + bucket), conf);
    // S3A loads a named provider with its own class loader, which cannot see a jar from --jars.
    try (AWSCredentialProviderList providers = fs.getS3AInternals().shareCredentials("Lakegate")) {
      providers.getProviders().set(0, new S3Credentials(feed));
    }
    return new S3Transfers(fs, feed);
  }
}
