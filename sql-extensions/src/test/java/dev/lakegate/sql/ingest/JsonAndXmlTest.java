package dev.lakegate.sql.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakegate.engine.spark.ingest.Loaded;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonAndXmlTest {
  private static final Loaded PEOPLE =
      new Loaded("id:bigint,name:string", List.of("1|Zoë", "2|Bo"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\":1,\"name\":\"Zoë\"}\n{\"id\":2,\"name\":\"Bo\"}",
        "\uFEFF{\"id\":1,\"name\":\"Zoë\"}\r\n \r\n{\"NAME\":\"Bo\",\"ID\":2}\r\n",
        "[{\"id\":1,\"name\":\"Zoë\"},{\"id\":2,\"name\":\"Bo\"}]",
        "[\n{\"id\":1,\"name\":\"Zoë\"},\n{\"id\":2,\"name\":\"Bo\"}\n]\n",
        "[{\"id\":1,\"name\":\"Zoë\"},\n{\"id\":2,\"name\":\"Bo\"}]\n",
        "{\n  \"id\": 1,\n  \"name\": \"Zoë\"\n}\n{\"id\":2,\"name\":\"Bo\"}\n",
        "{\"id\":1,\"name\":\"Zoë\"}{\"id\":2,\"name\":\"Bo\"}",
        "// people\n{'id':1,'name':'Zoë',}\n/* and\n */ {'id':2,'name':'Bo'}\n",
        "<people><person><id>1</id><name>Zoë</name></person><person><id>2</id><name>Bo</name></person></people>",
        "\uFEFF<?xml version=\"1.0\"?>\r\n<a xmlns=\"urn:x\"><b>\r\n<c><id> 1 </id><!-- x --><name>Zo&#235;</name></c>"
            + "<c><name><![CDATA[Bo]]></name><id>2</id></c></b></a>\r\n"
      })
  void everyLayoutGivesTheSameTable(String text) {
    assertThat(Loaded.from(text)).isEqualTo(PEOPLE);
  }

  @Test
  void nestedValuesHaveTypesAndMixedOnesKeepTheirText() {
    Loaded loaded =
        Loaded.from(
            """
            {"o":{"at":"2026-03-14T10:00:00+01:00","p":[{"x":1.50}]},"q":"12","m":1,"e":{},"k":1,"K":2}
            {"o":{"p":[]},"q":"13","m":{"a":1e400},"K":3}
            """);
    assertThat(loaded.types())
        .isEqualTo(
            "o:struct<at:timestamp,p:array<struct<x:decimal(18,2)>>>,q:string,m:string,e:string,k:bigint,K_2:bigint");
    assertThat(loaded.rows())
        .containsExactly(
            "{\"at\":\"2026-03-14T09:00:00Z\",\"p\":[{\"x\":1.50}]}|12|1|{}|1|2",
            "{\"at\":null,\"p\":[]}|13|{\"a\":1e400}|null|null|3");
    assertThat(Loaded.from("{\"at\":\"2026-03-14\"}", "inferTimestamp", "false").types())
        .isEqualTo("at:string");
    assertThat(Loaded.from("{\"o\":{\"a\":1}}", "inferColumnTypes", "false").rows())
        .containsExactly("{\"a\":1}");
  }

  @Test
  void whatDoesNotFitIsRescuedByItsPath() {
    String text =
        """
        {"id":1,"items":[{"n":1},{"n":"many","x":[2]}],"tags":{"a":1,"b":"c"},"other":true}
        {"id":2,"id":3}
        {"id": oops}
        7
        """;
    assertThat(
            Loaded.from(
                    text, "schema", "id INT, items ARRAY<STRUCT<n: INT>>, tags MAP<STRING, INT>")
                .rows())
        .containsExactly(
            "1|[{\"n\":1},{\"n\":null}]|{\"a\":1,\"b\":null} {'items[1].n':'many','items[1].x':[2],'tags.b':'c','other':true}",
            "2|null|null {'id':3}",
            "null|null|null {'_corrupt_record':'{\\'id\\': oops}'}",
            "null|null|null {'_corrupt_record':'7'}");
  }

  @Test
  void formatsAreNotMixedEvenIfNamesDoNotTell() {
    Map<String, byte[]> files =
        Map.of("a", "x,y\n1,2\n".getBytes(UTF_8), "b", "<r><x>1</x></r>".getBytes(UTF_8));
    assertThatThrownBy(() -> Loaded.from(files, Long.MAX_VALUE))
        .hasMessageContainingAll("MIXED_FILE_FORMATS", "/in/b is XML");
    assertThat(Loaded.from(files, Long.MAX_VALUE, "format", "text").rows())
        .containsExactly("x,y", "1,2", "<r><x>1</x></r>");
  }

  @Test
  void aBrokenFirstLineSpoilsNoOthers() {
    assertThat(Loaded.from("{\"a\":\n{\"a\":1}\n{\"a\":2}\n").rows())
        .containsExactly("null {'_corrupt_record':'{\\'a\\':'}", "1", "2");
  }

  @Test
  void commentsAndSingleQuotesCanBeTurnedOff() {
    String text = "{\"a\":1}\n{'a':2}\n{\"a\":3} // three\n";
    assertThat(Loaded.from(text, "allowComments", "false", "allowSingleQuotes", "false").rows())
        .filteredOn(row -> row.contains("_corrupt_record"))
        .hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"a\":1}\n{\"a\":\"x",
        "[{\"a\":1},{\"a\":2}",
        "[\n{\"a\":1},\n{\"a\":2}\n",
        "{\n  \"a\": tr",
        "<r><a><b>1</b></a><a><b>2</b></a>",
        "<r><a><b>1</b></a><a><b>2"
      })
  void aTruncatedFileIsRefused(String text) {
    assertThatThrownBy(() -> Loaded.from(text)).hasMessageContainingAll("/in/data", "truncated");
  }

  @Test
  void nestingAndWidthHaveLimits() {
    for (String deep : List.of("{\"a\":".repeat(100_000), "<a>".repeat(100_000))) {
      assertThatThrownBy(() -> Loaded.from(deep, "rowTag", "a"))
          .hasMessageContaining("limit of 50 levels");
    }
    String map =
        IntStream.range(0, 11_000).mapToObj("{\"m\":{\"k%d\":1}}\n"::formatted).collect(joining());
    assertThatThrownBy(() -> Loaded.from(map))
        .hasMessageContainingAll("limit of 10000 columns", "MAP");
    assertThat(Loaded.from(map, "schemaHints", "m MAP<STRING, INT>").rows())
        .endsWith("{\"k10999\":1}");
  }

  @Test
  void xmlAttributesRepeatsAndTextShareColumns() {
    String text =
        "<r><o id=\"007\"><tag>a</tag><p>1.5</p></o><o id=\"8\"><tag>b</tag><tag>c</tag><p unit=\"kg\">2</p></o></r>";
    assertThat(Loaded.from(text))
        .isEqualTo(
            new Loaded(
                "_id:string,tag:array<string>,p:struct<_unit:string,_VALUE:decimal(18,1)>",
                List.of(
                    "007|[\"a\"]|{\"_unit\":null,\"_VALUE\":1.5}",
                    "8|[\"b\",\"c\"]|{\"_unit\":\"kg\",\"_VALUE\":2.0}")));
    assertThat(Loaded.from(text, "excludeAttribute", "true").types())
        .isEqualTo("tag:array<string>,p:decimal(18,1)");
    assertThat(Loaded.from(text, "attributePrefix", "@").types()).startsWith("@id:");
  }

  @Test
  void theRowElementIsFoundOrAskedFor() {
    assertThat(Loaded.from("<rows><row><a>1</a></row></rows>").types()).isEqualTo("a:bigint");
    assertThat(Loaded.from("<order><a>1</a><b>x</b></order>").rows()).containsExactly("1|x");
    String order = "<order><id>1</id><line><n>1</n></line><line><n>2</n></line></order>";
    assertThatThrownBy(() -> Loaded.from(order))
        .hasMessageContainingAll("rowTag", "'line'", "'order'");
    assertThat(Loaded.from(order, "rowTag", "line").rows()).containsExactly("1", "2");
    assertThatThrownBy(() -> Loaded.from(order, "rowTag", "lime"))
        .hasMessageContaining("no <lime> element");
  }

  @Test
  void filesMustAgreeOnTheirRowElement() {
    String order = "<order><line><n>1</n></line><line><n>2</n></line></order>";
    Map<String, byte[]> files =
        Map.of(
            "a",
            ("<all>" + order + order + "</all>").getBytes(UTF_8),
            "b",
            ("<all>" + order + "</all>").getBytes(UTF_8));
    assertThatThrownBy(() -> Loaded.from(files, Long.MAX_VALUE))
        .hasMessageContainingAll("/in/b", "rowTag");
    assertThat(Loaded.from(files, Long.MAX_VALUE, "rowTag", "order").rows()).hasSize(3);
  }

  @Test
  void awkwardTextLosesNothing() {
    assertThat(Loaded.from("{\"s\":\"\\ud800 \\ud83d\\ude00\"}").rows())
        .containsExactly("\\ud800 😀");
    assertThat(Loaded.from("<r><p>A <b>big</b> day</p><p>5<!-- x -->0 <b>kg</b></p></r>").rows())
        .containsExactly("big|A big day", "kg|50");
  }

  @Test
  void aTypeOfTheFilesOwnIsData() {
    String pet = "<pet xsi:type=\"%s\"><age xsi:type=\"xsd:int\">3</age></pet>";
    assertThat(
            Loaded.from("<pets>" + pet.formatted("Cat") + pet.formatted("Dog") + "</pets>").rows())
        .containsExactly("Cat|3", "Dog|3");
  }

  @Test
  void xmlIsReadInTheEncodingThatItDeclares() {
    String text = "<?xml version=\"1.0\" encoding=\"%s\"?><r><a><b>Zoë</b></a></r>";
    assertThat(
            Loaded.from("a", text.formatted("ISO-8859-1").getBytes(StandardCharsets.ISO_8859_1))
                .rows())
        .containsExactly("Zoë");
    assertThatThrownBy(
            () -> Loaded.from("a", text.formatted("UTF-8").getBytes(StandardCharsets.ISO_8859_1)))
        .hasMessageContaining("not UTF-8");
  }

  @Test
  void xmlEntitiesAreNeverResolved(@TempDir Path folder) throws IOException {
    URI outside = Files.writeString(folder.resolve("outside"), "private").toUri();
    for (String row : List.of("<a><b>&e;</b></a>", "<a b=\"x&e;\"/>")) {
      for (String doctype : List.of("[<!ENTITY e SYSTEM \"%s\">]", "SYSTEM \"%s\"")) {
        assertThatThrownBy(
                () ->
                    Loaded.from(
                        "<!DOCTYPE r " + doctype.formatted(outside) + "><r>" + row + "</r>"))
            .hasMessageContaining("never resolved")
            .hasMessageNotContaining("private");
      }
    }
  }
}
