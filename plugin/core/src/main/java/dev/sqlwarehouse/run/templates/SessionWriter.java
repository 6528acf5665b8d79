package dev.sqlwarehouse.run.templates;

import dev.sqlwarehouse.analysis.effects.Effect;
import dev.sqlwarehouse.analysis.effects.Effects;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.WarehouseWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Answers a hook or a called macro. In a dry run, {@code withheld} gets each statement that is no query, and none of those is run. */
public final class SessionWriter implements WarehouseWriter {

    private final Session session;
    private final List<Finished> results;
    private final Optional<Consumer<String>> withheld;
    private final boolean sandboxed;
    private final Predicate<Sql> admits;
    private SessionReader reader;
    private int executed;

    /** A statement that {@code admits} does not let through is left out. */
    public SessionWriter(
            Session session,
            List<Finished> results,
            Optional<Consumer<String>> withheld,
            boolean sandboxed,
            Predicate<Sql> admits) {
        this.sandboxed = sandboxed;
        this.admits = admits;
        this.session = session;
        this.results = results;
        this.withheld = withheld;
        this.reader = new SessionReader(session);
    }

    @Override
    public List<Column> columns(Sql query) {
        return reader.columns(query);
    }

    @Override
    public Optional<Result> rows(Sql query, int most) {
        return reader.rows(query, most);
    }

    @Override
    public List<Finished> results() {
        return results;
    }

    /** Returns how many statements that are no queries it has been given. */
    public int executed() {
        return executed;
    }

    @Override
    public Result execute(Sql sql, int most) {
        Effects effects = Effects.of(sql.text());
        if (effects.statements().isEmpty()) {
            return Result.NONE;
        }
        boolean query = effects.statements().size() == 1
                && effects.statements().get(0).isQuery()
                && !effects.has(Effect.Kind.WRITES);
        executed += query ? 0 : 1;
        if (withheld.isPresent()) {
            if (!query) {
                withheld.get().accept(sql.text().strip());
            }
            return query ? rows(sql, most).orElseThrow() : Result.NONE;
        }
        // A query may call a function that is not known here, so in a sandbox it is run where it cannot write.
        if (query && sandboxed && !effects.all().allMatch(effect -> effect.is(Effect.Kind.SETS))) {
            return rows(sql, most).orElseThrow();
        }
        if (!admits.test(sql)) {
            return Result.NONE;
        }
        if (session.isInTransaction() && effects.controlsTransactions()) {
            throw endsTransaction(Location.NONE);
        }
        reader = new SessionReader(session);
        var result = new Result(new ArrayList<>(), new ArrayList<>());
        session.executeAndRead(
                session.dialect().hasTransactions() ? Hook.selfContained(sql.text()) : sql.text(), most, columns -> {
                    result.columns().clear();
                    result.rows().clear();
                    result.columns().addAll(columns);
                    return result.rows()::add;
                });
        return result;
    }

    public static WarehouseException endsTransaction(Location location) {
        return new WarehouseException(
                location,
                "a hook that reads the warehouse cannot begin or end the node's transaction",
                "write it as {sql: ..., transaction: false}");
    }
}
