package dev.lakegate.sql.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lakegate.engine.spark.ingest.Loaded;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  private static final String CLEAN =
      "id,name,price,day\n"
          + "1,Zoë,1234.50,2026-03-14\n"
          + "2,\"Bo, \"\"B\"\"\",7.25,2026-01-02\n"
          + "3,\"two\nlines\",-0.75,2026-11-30\n";

  @Test
  void theCleanFile() {
    Loaded clean = Loaded.from(CLEAN);
    assertThat(clean.types()).isEqualTo("id:bigint,name:string,price:decimal(18,2),day:date");
    assertThat(clean.rows())
        .containsExactly(
            "1|Zoë|1234.50|2026-03-14",
            "2|Bo, \"B\"|7.25|2026-01-02",
            "3|two\nlines|-0.75|2026-11-30");
  }

  private static String delimited(String delimiter) {
    return CLEAN.replaceAll(",(?! )", delimiter);
  }

  private static String dated(String spelling) {
    return CLEAN.replaceAll("(\\d{4})-(\\d\\d)-(\\d\\d)", spelling);
  }

  static Stream<String> savedOtherwise() {
    String decimalCommas = delimited(";").replace('.', ',');
    return Stream.of(
        "\uFEFF" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('\n', '\r'),
        CLEAN.strip(),
        "\n\n" + CLEAN.replace("14\n", "14\n\n  \n,,,\n") + ",,,\n\n",
        delimited("\t"),
        delimited("|"),
        delimited("\u0001"),
        CLEAN.replace("2,\"Bo", "2, \"Bo"),
        delimited(", "),
        "sep=;\n" + delimited(";"),
        decimalCommas,
        decimalCommas.replace("1234", "1.234"),
        decimalCommas.replace("1234", "1\u00A0234"),
        CLEAN.replace("1234.50", "\"1,234.50\""),
        CLEAN.replace(",-0", ",\u22120"),
        "Sales\n" + CLEAN,
        "Sales, March\n\n" + decimalCommas,
        "Sales,,,\nExported,2026-12-01,,\nBy,Al,,\nPage,1,,\n,,,\n" + CLEAN,
        "Item,,Sale,\n" + CLEAN,
        CLEAN.replace("id,name,price,day", " id,name\u00A0,price ,day "),
        CLEAN.replaceAll("(day|\\d)\n", "$1,,\n"),
        CLEAN.replace("14\n", "14\nid,name,price,day\n"),
        CLEAN.replace("14\n", "14\n\uFEFFID, Name,Price,Day\n"),
        CLEAN.replaceAll("(day|\\d)\n", "$1\r\r\n"),
        dated("$3/$2/$1"),
        dated("$2/$3/$1"),
        dated("$3.$2.$1"),
        dated("$1/$2/$3"),
        CLEAN.replace("2026-03-14", "14 Mar 2026").replace("2026-01-02", "\"January 2, 2026\""));
  }

  @ParameterizedTest
  @MethodSource
  void savedOtherwise(String text) {
    assertThat(Loaded.from(text)).isEqualTo(Loaded.from(CLEAN));
  }

  static Stream<Arguments> anAmbiguousFileNamesTheOptionThatSettlesIt() {
    return Stream.of(
        arguments("d\n03/04/2026\n", "dateFormat", "dd/MM/yyyy", "2026-04-03"),
        arguments("d\n03/04/2026 1:05 PM\n", "dateFormat", "MM/dd/yyyy", "2026-03-04T13:05:00Z"),
        arguments("d\n3/14/26\n", "dateFormat", "M/d/yy", "2026-03-14"),
        arguments("a;n\nx;1.234\n", "decimalSeparator", ",", "x|1234"),
        arguments("a,n\nx,\"1,234\"\n", "decimalSeparator", ".", "x|1234"),
        arguments("a,n\nx,\"1,5\"\n", "decimalSeparator", ",", "x|1.5"),
        arguments("a,b;c\nx,y;z\n", "delimiter", ";", "x,y|z"),
        arguments("price\n1,5\n", "delimiter", ";", "1.5"),
        arguments("Staff\nname,city\nAl,Rome\n", "skipRows", "1", "Al|Rome"),
        arguments("Exported by,Al\n\nid,n\n1,2\n", "skipRows", "2", "1|2"),
        arguments("Prices\nprice\n7\n", "skipRows", "1", "7"),
        arguments("Staff\n\nname\nAl\n", "skipRows", "2", "Al"),
        arguments("Staff in March 2026\nname\nAl\n", "skipRows", "1", "Al"),
        arguments("List,Staff\nBy,Bo\n\nname,city\nAl,Rome\n", "skipRows", "3", "Al|Rome"),
        arguments("List:,Staff\nBy:,Bo\nname,city\nAl,Rome\n", "skipRows", "2", "Al|Rome"),
        arguments("List,Staff\nBy,Bo\nFor,Cy\nname,age\nAl,7\n", "skipRows", "3", "Al|7"),
        arguments("# staff, by city\nname,city\nAl,Rome\n", "skipRows", "1", "Al|Rome"),
        arguments("id,a\n1,x\nid,a,n\n2,y,3\n", "skipRows", "2", "2|y|3"),
        arguments("name,age\nAl,7\n\ncity,size\nRome,9\n", "footerRows", "2", "Al|7"),
        arguments("name,age\nAl,7\n,\nSource: census,\n", "footerRows", "1", "Al|7"),
        arguments("a,b,n\nx,y,1\n,Total,1\n", "footerRows", "1", "x|y|1"),
        arguments("1,Al\n", "header", "false", "1|Al"),
        arguments("w,h\nkg,cm\n1,2\n", "headerRows", "2", "1|2"),
        arguments("a,n,price\n,-,$\nx,1,2\n", "headerRows", "2", "x|1|2"),
        arguments("a,n\nx,1\nTotal,1\n", "footerRows", "1", "x|1"),
        arguments("a,n\n\"x \\\"y\\\", z\",1\n", "escape", "\\", "x \"y\", z|1"));
  }

  @ParameterizedTest
  @MethodSource
  void anAmbiguousFileNamesTheOptionThatSettlesIt(
      String text, String option, String value, String row) {
    assertThatThrownBy(() -> Loaded.from(text))
        .hasMessageContainingAll("AMBIGUOUS_FILE", "/in/data", option);
    assertThat(Loaded.from(text, option, value).rows()).containsExactly(row);
  }

  static Stream<Arguments> aSecondTableIsFoundFarDown() {
    String typed = "name,age,city\n" + "Al,7,Rome\n".repeat(300);
    String text = "name,job,city\n" + "Al,cook,Rome\n".repeat(300);
    return Stream.of(
        arguments(typed, "\nshop,staff,town\nDeli,3,Oslo\n", 2),
        arguments(typed, ",,\nShops,,\nshop,town,\nDeli,Oslo,\n", 3),
        arguments(typed, "age,name,city\n8,Bo,Oslo\n", 2),
        arguments(text, "\nshop,staff,town\nDeli,3,Oslo\n", 2),
        arguments(text, "\nshop,town,\nDeli,Oslo,\n", 2),
        arguments(text, "\nshop,owner,city\nDeli,Bo,Oslo\n", 2));
  }

  @ParameterizedTest
  @MethodSource
  void aSecondTableIsFoundFarDown(String first, String second, int rows) {
    assertThatThrownBy(() -> Loaded.from(first + second))
        .hasMessageContaining("footerRows to " + rows);
    assertThatThrownBy(() -> Loaded.from(first + second, "footerRows", "1"))
        .hasMessageContaining("second table");
    assertThat(Loaded.from(first + second, "footerRows", "" + rows)).isEqualTo(Loaded.from(first));
    assertThat(Loaded.from(first + second, "footerRows", "0").rows()).hasSize(300 + rows);
    assertThat(Loaded.from(first + "\n" + first.substring(first.indexOf('\n') + 1)).rows())
        .hasSize(600);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-03-14", "2026-03-14 10:00:00", "17.25", "false", "90210"})
  void aCutInTheLastFieldIsSeenWhereItsColumnHasOneForm(String value) {
    String whole =
        IntStream.range(0, 12)
            .mapToObj(id -> "\n" + id + "," + value)
            .collect(joining("", "id,v", ""));
    assertThat(Loaded.from(whole).rows()).hasSize(12);
    for (int lost = 1; lost < value.length(); lost++) {
      String cut = whole.substring(0, whole.length() - lost);
      assertThatThrownBy(() -> Loaded.from(cut), cut)
          .hasMessageContainingAll("truncated", "footerRows");
      assertThat(Loaded.from(cut, "footerRows", "0").rows()).hasSize(12);
    }
  }

  @Test
  void eachFileSettlesItsOwnConventions() {
    Map<String, byte[]> files = new HashMap<>();
    files.put("a.csv", "n;d\n1,5;13/01/2026\n1.234;03/04/2026\n".getBytes(UTF_8));
    files.put("b.csv", "D,N,more\n01/13/2026,1.234,x\n03/04/2026,2,\n".getBytes(UTF_8));
    assertThat(Loaded.from(files, Long.MAX_VALUE).rows())
        .containsExactly(
            "1.500|2026-01-13|null",
            "1234.000|2026-04-03|null",
            "1.234|2026-01-13|x",
            "2.000|2026-03-04|null");
    files.put("c.csv", "d\n03/04/2026\n".getBytes(UTF_8));
    assertThatThrownBy(() -> Loaded.from(files, Long.MAX_VALUE))
        .hasMessageContainingAll("c.csv", "dateFormat");
    assertThat(Loaded.from(files, Long.MAX_VALUE, "schemaHints", "d STRING").rows())
        .endsWith("null|03/04/2026|null");
  }

  @Test
  void anEmptyRowAmongRowsOfTextIsNoQuestionIfTheyAreAlike() {
    assertThat(Loaded.from("name,city\nAl,Rome\n\nBo,Oslo\nCy,Lima\n").rows())
        .containsExactly("Al|Rome", "Bo|Oslo", "Cy|Lima");
  }

  @Test
  void aNarrowTableIsNeverTakenForTheTitleOfAWiderOne() {
    String wider = "\nid,a,n\n" + "2,y,3\n".repeat(30);
    for (String first :
        List.of("name,city\nAl,Rome\n", "Ids\nid\n1\n2\n", "name\n" + "Al\n".repeat(11))) {
      assertThatThrownBy(() -> Loaded.from(first + wider), first)
          .hasMessageContainingAll("skipRows", "footerRows");
    }
  }

  @Test
  void aWordInTheFirstRowOfNumbersIsDataIfTheRestOfTheRowFits() {
    assertThat(Loaded.from("name,n\nAl,unknown\nBo,1\n").rows())
        .containsExactly("Al|unknown", "Bo|1");
  }

  @Test
  void aHeaderWithNoNameAboveTheIndexIsNotLeftOut() {
    String series = ",value\nmodel,resnet\nepochs,10\nlr,0.01\n";
    assertThatThrownBy(() -> Loaded.from(series)).hasMessageContaining("skipRows");
    assertThat(Loaded.from(series, "skipRows", "0").rows()).hasSize(3);
  }

  @Test
  void ordinaryChangesOfFormAreNotTakenForACutOrAHeader() {
    assertThat(Loaded.from("id,price\n1,9.99\n2,4.25\n3,1.75\n4,2.5").rows()).hasSize(4);
    assertThat(Loaded.from("id,n\n" + "1,99999\n".repeat(200) + "2,951\n3,950").rows())
        .hasSize(202);
    assertThat(
            Loaded.from("Name,City,Postcode\nAl,London,SW1A 1AA\nBo,Berlin,10115\nCy,Paris,75001\n")
                .rows())
        .hasSize(3);
    assertThat(Loaded.from("Name,Score\nAl,absent\nBo,7\nCy,9\n", "nullValue", "absent").rows())
        .hasSize(3);
  }

  @Test
  void everyColumnGetsAName() {
    assertThat(
            Loaded.from(
                    "a,A,,a_2,\"b\nc\",_rescued_data\n1,2,3,4,5,6\n", "inferColumnTypes", "false")
                .types())
        .isEqualTo("a:string,A_3:string,_c2:string,a_2:string,b c:string,_rescued_data_2:string");
    assertThat(Loaded.from("a,b\n")).isEqualTo(new Loaded("a:string,b:string", List.of()));
  }

  @Test
  void brokenRowsAreRescuedAndSpoilNoOthers() {
    String text = "a,b\n1,x\n2,y,z\n3\n4,\"open\n5,v\n6,\"w\"\n7,5\" disk\n";
    assertThat(Loaded.from(text).rows())
        .containsExactly(
            "1|x",
            "2|y {'_c2':'z','_corrupt_record':'2,y,z'}",
            "3|null {'_corrupt_record':'3'}",
            "4|open {'_corrupt_record':'4,\\'open'}",
            "5|v",
            "6|w",
            "7|5\" disk");
    assertThatThrownBy(() -> Loaded.from(text, "mode", "FAILFAST"))
        .hasMessageContaining("'2,y,z' is broken");
    assertThatThrownBy(
            () -> Loaded.from("a\nx\n", "schema", "a INT", "schemaEvolutionMode", "none"))
        .hasMessageContaining("\"x\" for a, which does not fit INT");
  }

  @Test
  void bytesAreReadInTheStatedEncodingOrRefused() {
    byte[] latin = CLEAN.getBytes(StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> Loaded.from("a.csv", latin))
        .hasMessageContainingAll("a.csv", "not UTF-8", "encoding");
    assertThat(Loaded.from("a.csv", latin, "encoding", "windows-1252"))
        .isEqualTo(Loaded.from(CLEAN));
    assertThat(
            Loaded.from("a.txt", ("\uFEFF" + delimited("\t")).getBytes(StandardCharsets.UTF_16LE)))
        .isEqualTo(Loaded.from(CLEAN));
    assertThatThrownBy(() -> Loaded.from("a.csv", CLEAN.getBytes(StandardCharsets.UTF_16LE)))
        .hasMessageContaining("encoding");
  }

  @Test
  void truncatedAndOversizedFilesAreRefused() {
    assertThatThrownBy(() -> Loaded.from("a,b\n1,\"x")).hasMessageContaining("truncated");
    assertThatThrownBy(() -> Loaded.from("a,b,c\n1,2,3\n4,5")).hasMessageContaining("truncated");
    assertThatThrownBy(() -> Loaded.from("a\n" + "x".repeat(5000) + "\n", "maxRecordSize", "1000"))
        .hasMessageContaining("limit of 1000 characters");
    assertThatThrownBy(() -> Loaded.from("a,".repeat(20_000)))
        .hasMessageContaining("limit of 10000 fields");
  }

  @ParameterizedTest
  @CsvSource({"gz,gz", "bz2,bzip2", "xz,xz", "zst,zstd", "lz4,lz4-framed", "snappy,snappy-framed"})
  void compressedFilesAreReadUnlessTheyAreCutShort(String suffix, String codec) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressorStreamFactory().createCompressorOutputStream(codec, packed)) {
      out.write(CLEAN.getBytes(UTF_8));
    }
    String name = "a.csv." + suffix;
    assertThat(Loaded.from(name, packed.toByteArray())).isEqualTo(Loaded.from(CLEAN));
    assertThatThrownBy(
            () -> Loaded.from(name, Arrays.copyOf(packed.toByteArray(), packed.size() - 9)))
        .hasMessageContainingAll(name, "truncated");
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "lz4", "deflate"})
  void hadoopsCodecsAreReadUnlessTheyAreCutShort(String suffix) throws IOException {
    String name = "a.csv." + suffix;
    String large = "id,name\n" + "1,some name\n".repeat(30_000);
    assertThat(Loaded.from(name, packedByHadoop(suffix, large)).rows())
        .hasSize(30_000)
        .containsOnly("1|some name");
    byte[] whole = packedByHadoop(suffix, CLEAN);
    assertThat(Loaded.from(name, whole)).isEqualTo(Loaded.from(CLEAN));
    for (int length = 1; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> Loaded.from(name, cut, "schema", "id INT"))
          .hasMessageContainingAll(name, "truncated");
    }
  }

  private static byte[] packedByHadoop(String codec, String text) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressionCodecFactory(new Configuration(false))
            .getCodecByName(codec)
            .createOutputStream(packed)) {
      byte[] bytes = text.getBytes(UTF_8);
      // A short write gives a block of one chunk, and a long one a block of several.
      out.write(bytes, 0, 8);
      out.write(bytes, 8, bytes.length - 8);
    }
    return packed.toByteArray();
  }
}
