package dev.lakegate.catalog;

import java.nio.file.Path;
import java.util.Optional;

/** Supplies the bearer token for each request. */
interface SignIn {
  Optional<String> token();

  /** What to do when the server rejects the token. */
  String advice();

  /** Forgets a rejected token; true if asking again may give another. */
  default boolean discard() {
    return false;
  }

  static SignIn from(ConnectionSettings settings) {
    Optional<String> token = settings.get(ConnectionSettings.TOKEN);
    if (token.isEmpty()) {
      Optional<String> file = settings.get(ConnectionSettings.TOKEN_FILE);
      if (file.isPresent()) {
        return new TokenFile(Path.of(file.get()));
      }
      if (settings.get(ConnectionSettings.CLIENT_ID).isPresent()) {
        return new OauthSignIn(settings);
      }
    }
    return new SignIn() {
      @Override
      public Optional<String> token() {
        return token.map(Secrets::reveal).map(String::strip);
      }

      @Override
      public String advice() {
        return token.isPresent()
            ? "The token is wrong or has expired: put a new one in spark.lakegate.token, or use"
                + " spark.lakegate.tokenFile, which can be renewed under a running job."
            : "No sign-in is set: set spark.lakegate.token, spark.lakegate.tokenFile or"
                + " spark.lakegate.oauth.clientId and clientSecret.";
      }
    };
  }
}
