package dev.sqlwarehouse.run.templates;

import dev.sqlwarehouse.analysis.effects.Effect;
import dev.sqlwarehouse.analysis.effects.Effects;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import dev.sqlwarehouse.template.WarehouseWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Answers a hook, a called macro or a script. In a dry run, {@code withheld} gets each statement that is no query, and none of those is run. */
public final class SessionWriter implements WarehouseWriter {

    private final Session session;
    private final Progress progress;
    private final Optional<Consumer<String>> withheld;
    private final boolean sandboxed;
    private final Predicate<Sql> admits;
    private SessionReader reader;
    private int executed;
    private boolean began;

    /** Holds the nodes that a run works on, and at its end what came of them. */
    public record Progress(Set<String> selected, List<Finished> results) {
        public static final Progress NONE = new Progress(Set.of(), List.of());
    }

    /** A statement that {@code admits} does not let through is left out. */
    public SessionWriter(
            Session session,
            Progress progress,
            Optional<Consumer<String>> withheld,
            boolean sandboxed,
            Predicate<Sql> admits) {
        this.sandboxed = sandboxed;
        this.admits = admits;
        this.session = session;
        this.progress = progress;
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
        return progress.results();
    }

    @Override
    public Set<String> selected() {
        return progress.selected();
    }

    /** Runs a rendering. A transaction that it leaves open is committed, or rolled back if it failed. */
    public <T> T serving(Supplier<T> rendering) {
        try {
            T result = rendering.get();
            commit();
            return result;
        } finally {
            if (!session.isLost()) {
                end(false);
            }
        }
    }

    @Override
    public void begin() {
        if (withheld.isEmpty() && session.dialect().hasTransactions() && !session.isInTransaction()) {
            session.begin();
            began = true;
        }
    }

    @Override
    public void commit() {
        end(true);
    }

    private void end(boolean commits) {
        if (began) {
            session.end(commits);
            began = false;
        }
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
        if (effects.controlsTransactions() && withheld.isEmpty()) {
            return inTurn(sql, effects, most);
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
        reader = new SessionReader(session);
        List<Column> columns = new ArrayList<>();
        List<Row> rows = new ArrayList<>();
        OptionalLong written = session.executeAndRead(sql.text(), most, found -> {
            columns.clear();
            rows.clear();
            columns.addAll(found);
            return rows::add;
        });
        return new Result(columns, rows, written);
    }

    /** The driver must know of a transaction, so the statements that begin and end one are not sent as they are. */
    private Result inTurn(Sql sql, Effects effects, int most) {
        Result last = Result.NONE;
        for (Effects.Statement statement : effects.statements()) {
            Sql own = sql.slice(statement.span().start(), statement.span().end());
            List<Token> words = SqlScanner.tokens(own.text());
            if (statement.has(Effect.Kind.BEGINS_TRANSACTION)) {
                begin();
                // A mode such as an isolation level follows the verb.
                List<String> mode = words.stream()
                        .skip(1)
                        .filter(word -> !word.is("transaction") && !word.is("work"))
                        .map(Token::text)
                        .toList();
                if (!mode.isEmpty()) {
                    session.execute("set transaction " + String.join(" ", mode));
                }
            } else if (!statement.has(Effect.Kind.ENDS_TRANSACTION)) {
                last = execute(own, most);
            } else if (words.get(0).is("commit") || words.get(0).is("end")) {
                commit();
            } else if (session.isInTransaction() && !began) {
                throw endsTransaction(Location.NONE);
            } else {
                end(false);
            }
        }
        return last;
    }

    public static WarehouseException endsTransaction(Location location) {
        return new WarehouseException(
                location,
                "a hook that reads the warehouse cannot begin or end the node's transaction",
                "write it as {sql: ..., transaction: false}");
    }
}
