package dev.sqlwarehouse.run.templates;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import dev.sqlwarehouse.template.WarehouseWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Answers a hook or a called macro. In a dry run, {@code withheld} gets each statement that is no query, and none of those is run. */
public final class SessionWriter implements WarehouseWriter {
    private static final Set<String> QUERIES = Set.of("select", "with", "values", "from", "(");

    private final Session session;
    private final List<Finished> results;
    private final Optional<Consumer<String>> withheld;
    private final Confinement confinement;
    private SessionReader reader;
    private int executed;

    public SessionWriter(
            Session session, List<Finished> results, Optional<Consumer<String>> withheld, Confinement confinement) {
        this.confinement = confinement;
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

    /** How many statements that are no queries it has been given. */
    public int executed() {
        return executed;
    }

    @Override
    public Result execute(Sql sql, int most) {
        List<Token> tokens = SqlScanner.tokens(sql.text());
        if (tokens.isEmpty()) {
            return Result.NONE;
        }
        boolean query = QUERIES.stream().anyMatch(tokens.get(0)::is);
        executed += query ? 0 : 1;
        if (withheld.isPresent()) {
            if (!query) {
                withheld.get().accept(sql.text().strip());
            }
            return query ? rows(sql, most).orElseThrow() : Result.NONE;
        }
        if (!confinement.holds(sql.text())) {
            // A query may call a function that is not known here, so it is run where it cannot write.
            if (query) {
                return rows(sql, most).orElseThrow();
            }
            confinement.tellLeftOut(sql.text(), sql.originAt(0));
            return Result.NONE;
        }
        var statement = new Hook(Location.NONE, sql, true);
        if (session.isInTransaction() && statement.controlsTransactions()) {
            throw endsTransaction(Location.NONE);
        }
        reader = new SessionReader(session);
        var result = new Result(new ArrayList<>(), new ArrayList<>());
        session.executeAndRead(
                session.dialect().hasTransactions() ? statement.selfContained() : sql.text(), most, columns -> {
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
