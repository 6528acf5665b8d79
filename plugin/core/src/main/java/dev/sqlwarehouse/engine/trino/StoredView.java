package dev.sqlwarehouse.engine.trino;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.ViewSecurity;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.stream.IntStream;

/** Holds a view, with the statement by which Trino would make it again. */
record StoredView(String statement) {
    static StoredView read(Session session, Relation view) {
        return new StoredView(
                session.query("show create view " + session.dialect().name(view))
                        .get(0)
                        .text(0));
    }

    ViewSecurity security() {
        List<Token> head = SqlScanner.tokens(statement).stream()
                .takeWhile(token -> !token.is("as"))
                .toList();
        return IntStream.range(1, head.size())
                        .anyMatch(at ->
                                head.get(at - 1).is("security") && head.get(at).is("invoker"))
                ? ViewSecurity.INVOKER
                : ViewSecurity.DEFINER;
    }

    String replacement() {
        return statement.replaceFirst("^CREATE VIEW", "CREATE OR REPLACE VIEW");
    }
}
