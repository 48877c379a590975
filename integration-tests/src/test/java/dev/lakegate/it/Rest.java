package dev.lakegate.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lakegate.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The catalog's REST API as the admin, one call at a time, without Lakegate. */
public final class Rest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<String, Object> ID_COLUMN =
      Map.of(
          "name",
          "id",
          "type_text",
          "int",
          "type_name",
          "INT",
          "position",
          0,
          "nullable",
          true,
          "type_json",
          "{\"name\":\"id\",\"type\":\"integer\",\"nullable\":true,\"metadata\":{}}");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String api;
  private final String token;

  public Rest(Sandbox sandbox) {
    api = sandbox.catalogUri() + "/api/2.1/unity-catalog/";
    token = sandbox.token(Sandbox.ADMIN);
  }

  public JsonNode get(String path) {
    return send(path, HttpRequest.newBuilder());
  }

  public JsonNode post(String path, Map<String, Object> body) {
    return send(path, HttpRequest.newBuilder().POST(json(body)));
  }

  public JsonNode patch(String path, Map<String, Object> body) {
    return send(path, HttpRequest.newBuilder().method("PATCH", json(body)));
  }

  public void delete(String path) {
    exchange(path, HttpRequest.newBuilder().DELETE());
  }

  private static HttpRequest.BodyPublisher json(Map<String, Object> body) {
    return HttpRequest.BodyPublishers.ofString(JSON.valueToTree(body).toString());
  }

  /** Registers a CSV table of one column. */
  public void createTable(String catalog, String schema, String name, String url) {
    register(
        catalog,
        schema,
        name,
        Map.of("table_type", "EXTERNAL", "data_source_format", "CSV", "storage_location", url));
  }

  /** Registers a view as another engine would, without Spark's say on its query. */
  public void createView(String catalog, String schema, String name, String query) {
    register(catalog, schema, name, Map.of("table_type", "VIEW", "view_definition", query));
  }

  private void register(String catalog, String schema, String name, Map<String, Object> kind) {
    Map<String, Object> fields = new HashMap<>(kind);
    fields.putAll(
        Map.of(
            "name",
            name,
            "catalog_name",
            catalog,
            "schema_name",
            schema,
            "columns",
            List.of(ID_COLUMN)));
    post("tables", fields);
  }

  private JsonNode send(String path, HttpRequest.Builder request) {
    try {
      return JSON.readTree(exchange(path, request));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String exchange(String path, HttpRequest.Builder request) {
    request
        .uri(URI.create(api + path))
        .header("Authorization", "Bearer " + token)
        .header("Content-Type", "application/json");
    HttpResponse<String> reply =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return reply.body();
  }
}
