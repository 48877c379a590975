package dev.lakegate.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The web page in Chromium. All tests share one sandbox, one Spark and one browser. */
class UiCommandIT {
  private static final String ORDERS = "catalog?kind=table&path=shop&path=sales&path=orders";
  private static final String LANDING = "add?root=/Volumes/shop/sales/landing/";

  @TempDir static Path scratch;
  private static Run command;
  private static WebPage page;
  private static Path landing;

  @BeforeAll
  static void start() throws Exception {
    Path home = scratch.resolve("home");
    command = Run.lakegate(scratch, "ui", "--storage=s3", "--home=" + home);
    page = new WebPage(command);
    landing = Files.createDirectories(home.resolve("lakes/oldlake/landing"));
    Files.writeString(landing.resolve("one.csv"), "a\n1\n");
    page.script(
        """
        CREATE EXTERNAL LOCATION oldlake URL 's3://oldlake/' WITH (CREDENTIAL sandbox) COMMENT 'The lake in use';
        CREATE EXTERNAL LOCATION newlake URL 's3://newlake/' WITH (CREDENTIAL sandbox);
        CREATE EXTERNAL LOCATION disk URL 'file://$disk' WITH (CREDENTIAL sandbox);
        CREATE CATALOG shop MANAGED LOCATION 's3://oldlake/shop' COMMENT 'The web shop';
        CREATE SCHEMA shop.sales;
        CREATE SCHEMA shop.imports;
        CREATE EXTERNAL VOLUME shop.sales.landing LOCATION 'file://$disk/landing' COMMENT 'Daily exports';
        CREATE TABLE shop.sales.orders COMMENT 'One row for each order' AS
          SELECT 100001 + id AS order_id,
            date_add(DATE '2026-01-01', int(90 * sqrt(rand(1)))) AS day,
            CAST(exp(3.6 + randn(2) / 3) AS DECIMAL(9, 2)) AS amount,
            elt(int(1 + 4 * pow(rand(3), 2)), 'DE', 'FR', 'NL', 'SE') AS country,
            IF(id % 5 = 0, concat('SAVE', id % 3 + 1, '0'), NULL) AS coupon
          FROM range(0, 20000, 1, 1);
        CREATE VIEW shop.sales.large_orders AS SELECT * FROM shop.sales.orders WHERE amount > 80;
        """
            .replace("$disk", landing.getParent().toString()));
  }

  @AfterEach
  void theBrowserLoggedNoError(TestInfo test) {
    page.screenshot("end-" + test.getDisplayName().replaceAll("\\W", ""));
    assertThat(page.takeComplaints()).isEmpty();
  }

  @AfterAll
  static void stop() throws Exception {
    command.close();
    page.close();
  }

  private static void preview(String name) {
    page.open(LANDING);
    page.role(AriaRole.CHECKBOX, name).check();
    page.button("Preview table").click();
  }

  private static void create(String table) {
    page.choose("Schema", "imports");
    page.field("Table name").fill(table);
    page.button("Create table").click();
    page.see("Created shop.imports." + table);
  }

  private static void tab(String title) {
    page.role(AriaRole.TAB, title).click();
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "xml", "parquet", "avro", "orc"})
  void addsData(String format) throws Exception {
    page.sql(
        "INSERT OVERWRITE DIRECTORY '/Volumes/shop/sales/landing/%s' USING %1$s OPTIONS (header 'true', rowTag 'city')"
                .formatted(format)
            + " SELECT /*+ COALESCE(1) */ * FROM VALUES (1, 'Århus'), (2, 'Graz') AS t(id, name)");

    preview(format + "/");
    page.see(page.table("Preview"), "Århus");
    create("from_" + format);

    page.see("2 rows, none rescued.");
    assertThat(page.sql("SELECT id, name FROM shop.imports.from_" + format))
        .containsExactlyInAnyOrder("1,Århus", "2,Graz");
  }

  @Test
  void editsOptionsAndColumnsAndShowsWhatIsRescued() throws Exception {
    Files.writeString(
        landing.resolve("stock.csv"),
        "sku~qty~price~note\n"
            + IntStream.range(0, 80)
                .mapToObj(i -> "A-%d~%s~%d.50~ok\n".formatted(i, i == 70 ? "n/a" : i, i))
                .collect(Collectors.joining()));

    preview("stock.csv");
    page.choose("File type", "CSV");
    page.button("CSV").click();
    page.enter("Delimiter", "~");
    page.enter("Type of qty", "NO SUCH TYPE");
    page.see("The option schemaHints cannot be");
    page.enter("Type of qty", "INT");
    page.field("Name of qty").fill("sku");
    page.see("Two columns are named sku.");
    page.field("Name of qty").fill("in stock");
    page.role(AriaRole.CHECKBOX, "Include note").uncheck();
    page.see("The first 50 rows");
    page.screenshot("add-preview");
    page.browser().getByText("Rows that would be rescued").click();
    assertThat(page.table("Preview").locator("mark")).hasText("n/a");
    page.screenshot("add-rescued");
    create("stock");

    page.see("80 rows, 1 with values in _rescued_data.");
    assertThat(page.sql("DESCRIBE shop.imports.stock"))
        .containsExactly(
            "sku,string,null",
            "in stock,int,null",
            "price,decimal(18,2),null",
            "_rescued_data,string,null");
  }

  @Test
  void readsTheTickedFilesAndNoOthers() throws Exception {
    Path folder = Files.createDirectory(landing.resolve("some"));
    for (String name : List.of("a*", "ab", "c")) {
      Files.writeString(folder.resolve(name + ".csv"), "name\n" + name + "\n");
    }
    page.open(LANDING);
    page.button("some/").click();
    page.role(AriaRole.CHECKBOX, "a*.csv").check();
    page.role(AriaRole.CHECKBOX, "c.csv").check();
    page.button("Preview table").click();

    assertThat(page.table("Preview").locator("td:first-child")).hasText(new String[] {"a*", "c"});
  }

  @Test
  void tickedPartitionsKeepTheirColumnAndChangedFilesArePreviewedAgain() throws Exception {
    for (String day : List.of("1", "2", "3")) {
      Path folder = Files.createDirectories(landing.resolve("days/day=" + day));
      Files.writeString(folder.resolve("a.csv"), "id,qty\n7,8\n");
    }
    page.open(LANDING);
    page.button("days/").click();
    page.role(AriaRole.CHECKBOX, "day=1/").check();
    page.role(AriaRole.CHECKBOX, "day=2/").check();
    page.button("Preview table").click();
    page.see("2 rows");
    Files.writeString(landing.resolve("days/day=2/b.csv"), "id,qty,note\n9,1,late\n");
    page.choose("Schema", "imports");
    page.button("Create table").click();
    page.see("The files have changed");
    page.see(page.table("Preview"), "late");
    page.field("Table name").fill("days");
    page.button("Create table").click();
    page.see("Created shop.imports.days");
    assertThat(page.sql("SELECT day FROM shop.imports.days"))
        .containsExactlyInAnyOrder("1", "2", "2");
  }

  @Test
  void offersEveryOptionOfTheReader() throws Exception {

    preview("one.csv");
    page.see("File type");
    List<String> offered = new ArrayList<>(List.of("format", "schemaHints"));
    for (Locator section : page.browser().locator(".mantine-Accordion-control").all()) {
      section.click();
      Locator fields =
          page.browser().locator("#" + section.getAttribute("aria-controls") + " input[title]");
      fields.first().waitFor();
      fields.all().forEach(field -> offered.add(field.getAttribute("title")));
    }

    String refusal =
        page.outcome("SELECT * FROM read_files('/x', unknown => 1)").path("message").asText();
    assertThat(offered)
        .containsExactlyInAnyOrder(refusal.replaceAll(".*The options are |\\.$", "").split(", "));
  }

  @Test
  void aFolderThatCannotBeListedIsNoDeadEnd() throws Exception {
    page.sql(
        "INSERT OVERWRITE DIRECTORY 's3://oldlake/inbox/day1' USING json SELECT 'hello' AS word");
    page.open("add");
    page.see("Choose where the files are");
    page.screenshot("add-start");

    page.choose("Location or volume", "oldlake");
    page.see(page.table("Known folders"), "shop/");
    page.see(page.table("Stored here"), "shop.sales.orders");
    page.screenshot("add-unlisted");
    page.enter("Path", "s3://oldlake/inbox");
    page.button("day1/").click();
    page.see(page.table("Files"), "_SUCCESS");
    page.role(AriaRole.CHECKBOX, "The whole folder").check();
    page.screenshot("add-files");
    page.button("Preview table").click();

    page.see(page.table("Preview"), "hello");
  }

  @Test
  void namesCommentsAndValuesStayText() throws Exception {
    String markup = "<img src=x onerror=alert(1)>";
    String odd = "it's `${env:HOME}` \\";
    String file = "it's ${spark.master} [1].csv";
    Files.writeString(landing.resolve(file), "id,<b>x</b>\n9007199254740993," + markup + "\n");

    preview(file);
    page.see(page.table("Preview"), markup);
    page.field("Name of id").fill(odd);
    page.field("Comment").fill(markup + odd);
    create("odd");
    page.role(AriaRole.LINK, "Open the table").click();

    page.see(page.table("Sample rows"), markup);
    page.see(page.table("Sample rows"), odd);
    // One more than a double holds.
    page.see(page.table("Sample rows"), "9007199254740993");
    page.see(page.table("Sample rows"), "<b>x</b>");
    page.see(markup + odd);
    assertThat(page.browser().locator("main img, main b")).hasCount(0);
  }

  @Test
  void exploresTheCatalogByKeyboard() {
    page.open("catalog");
    page.see(page.table("Contents"), "The web shop");
    page.screenshot("catalogs");
    page.browser().keyboard().press("/");
    page.browser().keyboard().type("sales.ord");
    assertThat(page.browser().getByRole(AriaRole.TREEITEM))
        .hasText(new String[] {"shop", "sales", "orders"});
    List.of("ArrowDown", "End", "Enter").forEach(page.browser().keyboard()::press);
    page.see(page.table("Columns"), "DECIMAL(9,2)");
    page.field("Search the catalog").clear();
    assertThat(page.role(AriaRole.TREEITEM, "landing")).isVisible();
    page.screenshot("columns");

    tab("Sample rows");
    page.see(page.table("Sample rows"), "100001");
    page.screenshot("sample");
    tab("History");
    page.see(page.table("History"), "CREATE TABLE AS SELECT");
    page.button("SQL log").click();
    page.see(page.role(AriaRole.REGION, "SQL log"), "DESCRIBE HISTORY `shop`.`sales`.`orders`");
    page.screenshot("history");
    page.role(AriaRole.TREEITEM, "large_orders").click();
    tab("Definition");
    page.see("amount > 80");
    page.role(AriaRole.TREEITEM, "landing").click();
    page.see(page.table("Files"), "one.csv");
  }

  @Test
  void profilesATableAndReportsAccess() {
    page.open(ORDERS + "&tab=profile");
    page.button("Run profile").click();
    assertThat(page.role(AriaRole.IMG, "Histogram of amount")).isVisible();
    page.see(page.table("Profile"), "16,000");
    page.screenshot("profile");
    page.enter("Condition", "coupon IS NOT NULL");
    page.see("4,000 rows.");
    page.role(AriaRole.TREEITEM, "sales").click();
    page.see(page.table("Contents"), "Daily exports");
    page.screenshot("schema");
    tab("Profile");
    page.button("Run profile").click();
    page.see(page.table("Profile"), "orders");
    page.screenshot("schema-profile");

    page.open("catalog?kind=catalog&path=shop&tab=access-report");
    page.choose("Schemas", "sales");
    page.browser().keyboard().press("Escape");
    page.see("Readable (2)");
    page.see(page.table("Access report"), "sales.large_orders");
  }

  @Test
  void grantsAndRevokes() throws Exception {
    String show = "SHOW GRANTS ON TABLE shop.sales.orders";
    page.open(ORDERS + "&tab=grants");
    page.button("Grant").click();
    page.field("Principal").fill("analyst@example.com");
    page.role(AriaRole.CHECKBOX, "SELECT").check();
    page.see(
        page.dialog(), "GRANT SELECT ON TABLE `shop`.`sales`.`orders` TO `analyst@example.com`");
    page.screenshot("grant");
    page.confirm();
    assertThat(page.button("Grant")).isFocused();
    page.see(page.table("Grants"), "analyst@example.com");
    page.screenshot("grants");
    assertThat(page.sql(show))
        .containsExactly("analyst@example.com,SELECT,TABLE,shop.sales.orders");

    page.button("Revoke").click();
    page.confirm();
    page.see("No grants");
    assertThat(page.sql(show)).isEmpty();
  }

  @Test
  void createsExternalDataAndShowsWhatDependsOnIt() {
    page.open("external?kind=storage_credential");
    page.button("Create credential").click();
    page.field("Name").fill("archive");
    page.choose("Type", "AZURE_SERVICE_PRINCIPAL");
    page.field("client_secret").fill("pasted-by-mistake");
    page.see(page.dialog(), "Write env:VARIABLE or file:/path.");
    assertThat(page.dialog().locator("[type=submit]")).isDisabled();
    page.screenshot("create-credential");
    page.choose("Type", "AWS_IAM_ROLE");
    page.field("role_arn").fill("arn:aws:iam::123456789012:role/archive");
    page.confirm();
    page.see("No locations");

    page.open("external?kind=storage_credential&path=sandbox");
    page.see(page.table("Locations"), "oldlake");
    page.screenshot("credential");
    page.role(AriaRole.LINK, "oldlake").click();
    assertThat(page.role(AriaRole.LINK, "shop")).isVisible();
    page.see(page.table("Used by"), "shop.sales.orders");
  }

  @Test
  void testsAConnection() {
    page.open("external?kind=external_location&path=disk");
    page.button("Test connection").click();
    page.see(page.dialog(), "4 of 4 checks passed");
    page.screenshot("connection-passes");

    page.open("external");
    page.see(page.table("Locations"), "newlake");
    page.screenshot("locations");
    page.button("Create location").click();
    page.field("Name").fill("mistyped");
    page.field("URL").fill("s3://newlkae/data");
    page.choose("Credential", "sandbox");
    page.screenshot("create-location");
    page.confirm();
    page.see("Nothing depends on this location");
    page.button("Test connection").click();
    page.see(page.dialog(), "checks failed");
    page.see(page.table("Checks"), "bucket");
  }

  @Test
  void movesStorageAndRollsBack() throws Exception {
    page.script(
        """
        CREATE CATALOG prod MANAGED LOCATION 's3://oldlake/prod';
        CREATE SCHEMA prod.web;
        CREATE TABLE prod.web.visits AS SELECT id FROM range(10);
        CREATE TABLE prod.web.gone (id INT);
        """);
    String place =
        "SELECT substr(storage_path, 1, 17) FROM prod.information_schema.tables WHERE table_name = 'visits'";
    page.open("move");
    page.field("From").fill("s3://oldlake/prod");
    page.field("To").fill("s3://nowhere/prod");
    page.button("Plan the move").click();
    page.see("1 blocker");
    assertThat(page.button("Cut over")).isDisabled();
    page.screenshot("move-blocked");
    page.open("move?from=s3://oldlake/prod&to=s3://newlake/prod");
    page.see(page.table("Plan"), "prod.web.visits");
    page.screenshot("move-plan");

    page.button("Sync").click();
    page.confirm();
    page.see("2 of 2");
    page.sql("DROP TABLE prod.web.gone");
    page.button("Cut over").click();
    page.see(page.dialog(), "MOVE STORAGE FROM 's3://oldlake/prod' TO 's3://newlake/prod'");
    page.screenshot("move-confirm");
    assertThat(page.sql(place)).containsExactly("s3://oldlake/prod");
    page.confirm();
    page.see("Everything is read from the new place.");
    page.see("since it was copied: table prod.web.gone");
    assertThat(page.button("Finalize")).isEnabled();
    page.screenshot("move-done");
    assertThat(page.sql(place)).containsExactly("s3://newlake/prod");

    page.sql("CREATE TABLE main.default.late (id INT) USING csv LOCATION 's3://oldlake/prod/late'");
    page.button("Catch up").click();
    page.confirm();
    page.see("there are objects under the old URL");
    page.sql("DROP TABLE main.default.late");

    page.button("Roll back").click();
    page.confirm();
    page.see("Rolled back");
    assertThat(page.button("Sync")).isEnabled();
    assertThat(page.sql(place)).containsExactly("s3://oldlake/prod");
    assertThat(page.sql("SELECT count(*) FROM prod.web.visits")).containsExactly("10");
    page.role(AriaRole.LINK, "Moves").click();
    page.see(page.table("Moves"), "s3://newlake/prod");
  }

  @Test
  void longWorkLeavesThePageUsableAndCanBeCancelledAfterAReload() throws Exception {
    page.sql(
        "CREATE VIEW main.default.endless AS SELECT sum(id % 7) AS total FROM range(0, 999999999999999, 1, 2)");
    page.open("catalog?kind=table&path=main&path=default&path=endless&tab=sample-rows");
    page.see("0 of 2 tasks");
    page.screenshot("working");

    page.open(ORDERS);
    page.see(page.table("Columns"), "order_id");
    page.button("SQL log").click();
    Locator line = page.browser().locator("[role=listitem]:has-text('`endless` LIMIT')");
    line.getByText("Cancel").click();

    page.see(line, "The statement was cancelled.");
  }

  @Test
  void refusesRequestsThatAreNotThePagesOwn() throws Exception {
    URI url = page.url();
    assertThat(url.toString()).matches("http://127\\.0\\.0\\.1:\\d+/[0-9a-f]{48}/");
    String own = "Host: " + url.getAuthority();
    String post = "POST " + url.getPath() + "statements";

    assertThat(reply("GET " + url.getPath(), own))
        .contains("200 OK")
        .containsIgnoringCase("Content-Security-Policy: default-src 'self'");
    assertThat(reply("GET " + url.getPath() + "../Gate.class", own)).contains("404 Not Found");
    assertThat(
            List.of(
                reply("GET /", own),
                reply("POST /statements", own),
                reply("POST /" + "0".repeat(48) + "/statements", own),
                reply(post, "Host: other.example:" + url.getPort()),
                reply(post, own + "\r\nOrigin: http://127.0.0.1:1"),
                reply(post, own + "\r\nOrigin: null"),
                reply("GET " + url.getPath() + "about", own + "\r\nSec-Fetch-Site: same-site")))
        .allSatisfy(
            reply -> assertThat(reply).contains("403 Forbidden").doesNotContain(url.getPath()));
  }

  /** By hand, as Java's client does not let a caller set Host. */
  private static String reply(String request, String headers) throws Exception {
    try (Socket socket = new Socket(page.url().getHost(), page.url().getPort())) {
      socket
          .getOutputStream()
          .write(
              (request + " HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n\r\n")
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
