package dev.sqlwarehouse.materialize.incremental;

import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.materialize.schema.SchemaEvolution;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Holds a model's {@code incremental_predicates}: the stored rows that a batch may replace, in dbt's names for the two sides. */
record Predicates(BuildTarget target, List<String> written) {
    private static final Map<String, String> ALIASES = Map.of("dbt_internal_dest", "t", "dbt_internal_source", "s");
    private static final Pattern MAY_CHANGE = Pattern.compile(
            "(?i)\\b(select|current_\\w+|localtime\\w*)\\b|\\b(?!(in|and|or|not|cast)\\b)\\w+\\s*\\(|'(now|today|yesterday|tomorrow)'");

    /** Where dbt would add such a key a second time, the batch is refused. */
    void refuseKeysOutside(SchemaEvolution evolution, RowKey key) {
        if (written.isEmpty()) {
            return;
        }
        String outside = "exists (select 1 from %s as t where %s and not coalesce(%s, false))"
                .formatted(evolution.storedRows(), target.dialect().sameKey(key, "s", "t"), condition());
        KeyChecks.sample(target.staging(), evolution.batchRows(), key.columns(), outside)
                .ifPresent(found -> {
                    throw target.refusal(
                            "incremental_predicates",
                            "the table has the keys of " + found
                                    + " outside incremental_predicates, so they would be doubled; nothing was written",
                            "widen the predicates, or leave such rows out of the query");
                });
    }

    /**
     * Returns what lets the engine skip stored rows in a merge. A predicate that may give another answer than it did in the
     * check is left out.
     */
    String narrowing() {
        return written.stream()
                .filter(predicate -> !MAY_CHANGE.matcher(predicate).find()
                        && predicate.toLowerCase(Locale.ROOT).contains("dbt_internal_dest."))
                .map(predicate -> " and " + aliased(predicate))
                .collect(Collectors.joining());
    }

    private String condition() {
        return written.stream().map(Predicates::aliased).collect(Collectors.joining(" and "));
    }

    private static String aliased(String predicate) {
        var text = new StringBuilder();
        int copied = 0;
        for (Token token : SqlScanner.tokens(predicate)) {
            if (token.isName() && ALIASES.containsKey(token.name())) {
                text.append(predicate, copied, token.start()).append(ALIASES.get(token.name()));
                copied = token.end();
            }
        }
        return SqlText.nested(text + predicate.substring(copied));
    }
}
