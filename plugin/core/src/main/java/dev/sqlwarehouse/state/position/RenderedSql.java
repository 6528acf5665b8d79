package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.stored.Fields;
import java.util.Map;
import java.util.Optional;

/**
 * Holds the SQL that last ran for a template that reads the warehouse.
 *
 * @param definition the fingerprint of the node that it was rendered for
 * @param masked whether a secret was taken out, so that it is not the very SQL that ran
 */
public record RenderedSql(String definition, Optional<Branch> full, Optional<Branch> incremental, boolean masked) {
    public static final Codec<RenderedSql> CODEC = new Codec<>(RenderedSql::decode, RenderedSql::encode);
    public static final RenderedSql NONE = CODEC.decode("");
    private static final String BODY = " body";

    /** Holds a query as it ran, and as its own template gave it, without the CTEs of ephemeral models. */
    public record Branch(String text, String body) {}

    private static RenderedSql decode(Fields fields) {
        return new RenderedSql(
                fields.text("definition"),
                branch(fields, "full"),
                branch(fields, "incremental"),
                fields.flag("masked"));
    }

    private static Optional<Branch> branch(Fields fields, String name) {
        return fields.optional(name)
                .map(text -> new Branch(text, fields.optional(name + BODY).orElse(text)));
    }

    private Fields encode() {
        Fields fields = definition.isEmpty() ? new Fields() : new Fields().put("definition", definition);
        Map.of("full", full, "incremental", incremental)
                .forEach((name, branch) -> branch.ifPresent(sql -> fields.put(name, sql.text)
                        .put(name + BODY, sql.body.equals(sql.text) ? "" : sql.body)
                        .put("masked", masked)));
        return fields;
    }
}
