package dev.lakegate.console;

import dev.lakegate.sandbox.Sandbox;
import dev.lakegate.sandbox.Storage;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "sandbox",
    description = "Keep a sandbox running, and write the spark.conf that a stock Spark needs.")
final class SandboxCommand extends Subcommand {
  private static final long CHECK_EVERY_MILLIS = 500;

  @Mixin private UserOption user = new UserOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Sandbox sandbox = sandboxOptions.launchLasting()) {
      user.admitTo(sandbox);
      Path confFile = SparkConfFile.in(sandbox.home());
      confFile.toFile().deleteOnExit();
      SparkConfFile.write(sandbox, user.name(), conf);

      PrintWriter out = out();
      out.println("Catalog   " + sandbox.catalogUri());
      for (Storage store : sandbox.storage()) {
        out.println("Lake      " + sandbox.lakeUrl(store, "oldlake"));
        out.println("Lake      " + sandbox.lakeUrl(store, "newlake"));
      }
      out.println("Settings  " + confFile);
      out.flush();
      err().println("Ready. Use spark-submit --properties-file " + confFile + ". Ctrl-C stops it.");
      while (true) {
        sandbox.checkRunning();
        Thread.sleep(CHECK_EVERY_MILLIS);
      }
    }
  }
}
