package dev.lakegate.sql.governance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakegate.catalog.SecretFile;
import dev.lakegate.catalog.SecurableInfo;
import dev.lakegate.error.ErrorClass;
import dev.lakegate.error.LakegateException;
import dev.lakegate.sql.Syntax;
import dev.lakegate.sql.grammar.LakegateSqlParser;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The identity in a storage credential. Its secret is named by reference, and read only when sent.
 */
public final class CloudIdentity {
  /** The types, with the options of each as the REST API names them. The first identifies it. */
  private static final Map<String, List<String>> TYPES =
      new TreeMap<>(
          Map.of(
              "aws_iam_role", List.of("role_arn"),
              "s3_compatible_access_key",
                  List.of("access_key_id", "secret_access_key", "role_arn", "sts_endpoint"),
              "gcp_service_account_key", List.of("email", "private_key_id", "private_key"),
              "azure_managed_identity", List.of("access_connector_id", "managed_identity_id"),
              "azure_service_principal", List.of("application_id", "directory_id", "client_secret"),
              "cloudflare_api_token", List.of("account_id", "access_key_id", "secret_access_key"),
              "databricks_gcp_service_account", List.of("email")));

  private static final Set<String> SECRET_OPTIONS =
      Set.of("secret_access_key", "private_key", "client_secret");

  private final String type;
  private final Map<String, Supplier<String>> options = new HashMap<>();

  private CloudIdentity(String type) {
    this.type = type;
  }

  static CloudIdentity of(LakegateSqlParser.IdentityContext context) {
    CloudIdentity identity =
        new CloudIdentity(Syntax.identifier(context.type).toLowerCase(Locale.ROOT));
    List<String> known = TYPES.get(identity.type);
    if (known == null) {
      throw invalid(
          "The TYPE of a storage credential is one of " + String.join(", ", TYPES.keySet()) + ".");
    }
    for (LakegateSqlParser.IdentityOptionContext option : context.identityOption()) {
      String key = Syntax.identifier(option.key).toLowerCase(Locale.ROOT);
      if (!known.contains(key)) {
        throw invalid(
            "%s has no option %s. It takes %s."
                .formatted(identity.type, key, String.join(", ", known)));
      }
      if (identity.options.put(key, value(key, option)) != null) {
        throw Syntax.repeated("The option " + key);
      }
    }
    return identity;
  }

  private static Supplier<String> value(
      String key, LakegateSqlParser.IdentityOptionContext option) {
    String text = Syntax.string(option.value);
    // A reference in an option that DESCRIBE shows would let SQL read the driver's files.
    if (SECRET_OPTIONS.contains(key) != (option.reference != null)) {
      throw invalid(
          option.reference == null
              ? key
                  + " is a secret, and SQL text ends up in logs. Write "
                  + key
                  + " = ENV 'VARIABLE' or "
                  + key
                  + " = FILE '/path'."
              : key + " is not a secret. Give its value as a string.");
    }
    if (option.reference == null) {
      return () -> text;
    }
    return option.reference.getText().equalsIgnoreCase("ENV")
        ? () -> fromVariable(key, text)
        : () -> fromFile(key, text);
  }

  /** Neither error repeats the reference, in case it is the secret itself. */
  private static String fromVariable(String key, String variable) {
    return Optional.ofNullable(System.getenv(variable))
        .map(String::strip)
        .filter(secret -> !secret.isEmpty())
        .orElseThrow(
            () ->
                invalid(
                    "The environment variable named for "
                        + key
                        + " is not set on the driver. Set it before Spark starts."));
  }

  private static String fromFile(String key, String file) {
    try {
      return SecretFile.read(Paths.get(file));
    } catch (IOException | InvalidPathException e) {
      throw invalid(
          "The file named for "
              + key
              + " cannot be read on the driver as UTF-8 text. Check its path and mode.");
    }
  }

  /**
   * Sends the identity as a field of a request. A server's error may quote it, so it is cleaned.
   */
  void send(Map<String, Object> otherFields, Consumer<Map<String, Object>> request) {
    Map<String, String> values = new HashMap<>();
    options.forEach((key, value) -> values.put(key, value.get()));
    Map<String, Object> fields = new HashMap<>(otherFields);
    fields.put(type, values);
    try {
      request.accept(fields);
    } catch (LakegateException e) {
      String detail = e.detail();
      for (String key : SECRET_OPTIONS) {
        String secret = values.getOrDefault(key, "");
        detail = secret.isEmpty() ? detail : detail.replace(secret, "***");
      }
      throw new LakegateException(e.errorClass(), detail);
    }
  }

  /**
   * Readies it to replace an identity on the open-source server, which ignores other types without
   * a word, and stops vending for a key that comes without its role.
   */
  void prepareToReplace(SecurableInfo stored) {
    if (!Set.of("aws_iam_role", "s3_compatible_access_key").contains(type)) {
      throw new LakegateException(
          ErrorClass.UNSUPPORTED_OPERATION,
          "The open-source server cannot change a credential to %s. Create another credential, and give it to the locations with ALTER EXTERNAL LOCATION … SET STORAGE CREDENTIAL."
              .formatted(type.toUpperCase(Locale.ROOT)));
    }
    for (String key : List.of("role_arn", "sts_endpoint")) {
      stored.text(type + "/" + key).ifPresent(value -> options.putIfAbsent(key, () -> value));
    }
  }

  /** The identity's type, in upper snake case. */
  public static Optional<String> typeOf(SecurableInfo credential) {
    return storedType(credential).map(type -> type.toUpperCase(Locale.ROOT));
  }

  /** Without its secret, as Databricks shows it, such as {@code AwsIamRole:arn:…}. */
  public static Optional<String> describe(SecurableInfo credential) {
    return storedType(credential)
        .map(
            type ->
                Stream.of(type.split("_", -1))
                        .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                        .collect(joining())
                    + ":"
                    + identifying(credential, type).orElseThrow());
  }

  private static Optional<String> storedType(SecurableInfo credential) {
    return TYPES.keySet().stream()
        .filter(type -> identifying(credential, type).isPresent())
        .findFirst();
  }

  private static Optional<String> identifying(SecurableInfo credential, String type) {
    return credential.text(type + "/" + requireNonNull(TYPES.get(type)).get(0));
  }

  private static LakegateException invalid(String detail) {
    return new LakegateException(ErrorClass.INVALID_PARAMETER_VALUE, detail);
  }
}
