package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.analysis.effects.Effect;
import dev.sqlwarehouse.analysis.effects.Effect.Kind;
import dev.sqlwarehouse.analysis.effects.Effects;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.WarehouseReader;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Holds a user's statement. Unless told otherwise it commits with the node's rows, where the engine has transactions.
 *
 * @param inSandboxes false where the user has said that a sandbox does without it
 * @param again renders one that reads the warehouse when its turn comes; until then its {@code sql} is provisional
 * @param source the template and macros of a project's hook whose SQL differs by the run or by the schema
 */
public record Hook(
        Location location,
        Sql sql,
        boolean inTransaction,
        boolean inSandboxes,
        Optional<Function<WarehouseReader, Sql>> again,
        Optional<String> source) {
    public Hook(Location location, Sql sql, boolean inTransaction, boolean inSandboxes) {
        this(location, sql, inTransaction, inSandboxes, Optional.empty(), Optional.empty());
    }

    public Hook with(Sql other) {
        return new Hook(location, other, inTransaction, inSandboxes, again, source);
    }

    /** Returns the hook as it is to run now. */
    public Hook rendered(WarehouseReader reader) {
        return again.map(render -> new Hook(location, render.apply(reader), inTransaction, inSandboxes))
                .orElse(this);
    }

    public Effects effects() {
        return again.isPresent() ? Effects.unknown() : Effects.of(sql.text());
    }

    public boolean setsTimeZone() {
        return Effects.of(sql.text()).has(Kind.SETS, Kind.SETS_LOCALLY)
                && sql.text().toLowerCase(Locale.ROOT).matches("(?s).*time\\s*zone.*");
    }

    /** Returns whether it begins or ends a transaction, as hooks written for dbt do to get out of dbt's. */
    public boolean controlsTransactions() {
        return Effects.of(sql.text()).controlsTransactions();
    }

    /** Returns SQL for use outside a transaction: it finds one if it expects one, and leaves none open. */
    public static String selfContained(String sql) {
        List<Effect> controls = Effects.of(sql)
                .all()
                .filter(effect -> effect.is(Kind.BEGINS_TRANSACTION, Kind.ENDS_TRANSACTION))
                .toList();
        return controls.isEmpty()
                ? sql
                : (controls.get(0).is(Kind.ENDS_TRANSACTION) ? "begin; " : "")
                        + sql
                        + (controls.get(controls.size() - 1).is(Kind.BEGINS_TRANSACTION) ? "\n; commit" : "");
    }

    /** Returns whether it may bear on what a node's table holds: it may write to that or to one of {@code namesRead}, or change a setting. */
    public boolean mayShape(Relation table, Set<String> namesRead) {
        Effects effects = effects();
        return effects.writes(table)
                || effects.changesMeaning()
                || effects.all()
                        .anyMatch(effect -> effect.is(Kind.WRITES)
                                && (effect.object().name().isEmpty()
                                        || namesRead.contains(effect.object().name())));
    }

    /** Returns its statements as hooks of their own if one may export a node's rows, so that tests can run just before that one. */
    public List<Hook> splitAround(Relation table) {
        if (again.isPresent() || controlsTransactions()) {
            return List.of(this);
        }
        List<Hook> parts = effects().statements().stream()
                .map(statement -> with(
                        sql.slice(statement.span().start(), statement.span().end())))
                .toList();
        return parts.stream().anyMatch(part -> part.mayExportRowsOf(table)) ? parts : List.of(this);
    }

    /**
     * Returns whether it may export a node's rows to where no rollback reaches. One that writes to the node itself is taken to
     * prepare them.
     */
    public boolean mayExportRowsOf(Relation table) {
        Effects effects = effects();
        return effects.has(Kind.EXPORTS)
                || (effects.has(Kind.UNKNOWN) && !Effects.of(sql.text()).writes(table));
    }
}
