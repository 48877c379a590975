package dev.lakegate.sql;

import dev.lakegate.engine.spark.Session;
import dev.lakegate.sql.clone.Clone;
import dev.lakegate.sql.clone.CloneRequest;
import dev.lakegate.sql.copy.CopyFiles;
import dev.lakegate.sql.grammar.LakegateSqlParser;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds CLONE and COPY FILES from their parse trees. */
final class TransferSyntax {
  private TransferSyntax() {}

  /** Empty for a shallow clone that touches none of Lakegate's catalogs: that one is Delta's. */
  static Optional<Statement> statement(LakegateSqlParser.TransferContext context, Session session) {
    if (context instanceof LakegateSqlParser.CopyFilesContext copy) {
      return Optional.of(
          CopyFiles.statement(Syntax.string(copy.source), Syntax.string(copy.target)));
    }
    CloneRequest request = request((LakegateSqlParser.CloneContext) context);
    boolean leftToDelta =
        request.shallow()
            && Stream.of(request.source(), request.target())
                .noneMatch(
                    name ->
                        CloneRequest.pathIn(name).isEmpty()
                            && session.names().governedTable(name).isPresent());
    return leftToDelta ? Optional.empty() : Optional.of(Clone.statement(request));
  }

  private static CloneRequest request(LakegateSqlParser.CloneContext context) {
    CloneRequest.Mode mode;
    if (context.replace == null) {
      mode =
          context.ifNotExists() == null
              ? CloneRequest.Mode.CREATE
              : CloneRequest.Mode.CREATE_IF_ABSENT;
    } else {
      mode =
          context.getStart() == context.replace
              ? CloneRequest.Mode.REPLACE
              : CloneRequest.Mode.CREATE_OR_REPLACE;
    }
    return new CloneRequest(
        mode,
        context.shallow != null,
        Syntax.name(context.target),
        Syntax.name(context.source),
        context.asOf() == null ? "" : Syntax.text(context.asOf()),
        Syntax.properties(
            Syntax.atMostOne("TBLPROPERTIES", context.cloneClause(), clause -> clause.properties())
                .orElse(null)),
        Syntax.atMostOne("LOCATION", context.cloneClause(), clause -> clause.url)
            .map(Syntax::string));
  }
}
