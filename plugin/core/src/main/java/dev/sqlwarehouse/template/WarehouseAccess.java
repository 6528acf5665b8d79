package dev.sqlwarehouse.template;

import dev.sqlwarehouse.analysis.effects.Effect;
import dev.sqlwarehouse.analysis.effects.Effects;
import dev.sqlwarehouse.diagnostic.Excerpt;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** Answers what one rendering asks of the warehouse. Without a reader, every list is empty. */
public final class WarehouseAccess {
    private static final int MOST_ROWS = 10_000;
    private static final int MOST_QUERIES = 1_000;

    /** Finds the relations in SQL that a template has put together. */
    public interface Relations {
        /** Returns the SQL with holes, and with a query in place of whatever is no table. */
        Sql readable(String sql, boolean forRows);

        /** Returns the name by which queries know a relation, without its schema. */
        Optional<String> tableName(String relation);
    }

    private final Optional<WarehouseReader> reader;
    private final Relations relations;
    private Mapping overrides = Mapping.empty(Location.NONE);
    private boolean asked;
    private boolean lacksAnswers;
    private int queries;
    private long waitedNanos;
    private OptionalLong waitingSince = OptionalLong.empty();

    public WarehouseAccess(Optional<WarehouseReader> reader, Relations relations) {
        this.reader = reader;
        this.relations = relations;
    }

    /** Fixes what these functions give, as a unit test does. */
    public void override(Mapping valuesByFunction) {
        overrides = valuesByFunction;
    }

    public boolean isConnected() {
        return reader.isPresent();
    }

    /** Returns whether this is the rendering that runs. A template that asks is rendered again. */
    public boolean isLive() {
        asked = true;
        lacksAnswers |= !isConnected();
        return isConnected();
    }

    /** Returns the writer that a hook or a call has when it is about to run. */
    public Optional<WarehouseWriter> writer() {
        return reader.filter(WarehouseWriter.class::isInstance).map(WarehouseWriter.class::cast);
    }

    /** Runs any SQL where the template may write, and elsewhere a query. */
    public WarehouseReader.Result execute(String sql) {
        return writer().map(open ->
                        limited(ask(unused -> Optional.of(open.execute(relations.readable(sql, true), MOST_ROWS + 1)))
                                .orElseThrow()))
                .orElseGet(() -> query(sql));
    }

    /** The result is empty until the rendering is live. */
    public Set<String> selected() {
        return isLive() ? reader.orElseThrow().selected() : Set.of();
    }

    public boolean wasAsked() {
        return asked;
    }

    /** Returns whether an empty list has stood in for an answer. */
    public boolean lacksAnswers() {
        return lacksAnswers;
    }

    /** Returns the time spent on the engine, which does not count towards a template's limit. Any thread may ask. */
    public synchronized Duration waited() {
        return Duration.ofNanos(
                waitedNanos + (waitingSince.isPresent() ? System.nanoTime() - waitingSince.getAsLong() : 0));
    }

    public Optional<Value> overrideOf(String function) {
        return overrides.get(function);
    }

    String tableName(String relation) {
        return relations.tableName(relation).orElse(relation);
    }

    public List<Column> columns(String relation) {
        return ask(open -> Optional.of(open.columns(relations.readable("select * from " + relation, false))))
                .orElse(List.of());
    }

    WarehouseReader.Result query(String sql) {
        String query = singleQuery(sql);
        WarehouseReader.Result result;
        try {
            result = ask(open -> open.rows(relations.readable(query, true), MOST_ROWS + 1))
                    .orElse(WarehouseReader.Result.NONE);
        } catch (DatabaseException failure) {
            if (failure.is(DatabaseException.Cause.READ_ONLY)) {
                throw wouldWrite();
            }
            throw new WarehouseException(
                    "a template's query failed: " + failure.getMessage() + "\nin: " + Excerpt.of(query, 300), "");
        }
        return limited(result);
    }

    private static WarehouseReader.Result limited(WarehouseReader.Result result) {
        if (result.rows().size() > MOST_ROWS) {
            throw new WarehouseException(
                    "a template's query gives more than the limit of " + Spelling.count(MOST_ROWS, "row"),
                    "narrow it, or let the model's SQL do the work");
        }
        return result;
    }

    private String singleQuery(String sql) {
        List<Effects.Statement> statements = Effects.of(sql).statements();
        if (statements.stream()
                .limit(1)
                .anyMatch(
                        first -> Effects.isCommand(first.verb()) || (isConnected() && first.has(Effect.Kind.WRITES)))) {
            throw wouldWrite();
        }
        if (statements.size() > 1) {
            throw new WarehouseException(
                    "a template's query is one SELECT, and this has several statements", "call query once for each");
        }
        return statements.isEmpty()
                ? sql
                : sql.substring(0, statements.get(0).span().end());
    }

    private static WarehouseException wouldWrite() {
        return new WarehouseException(
                "a template's query cannot write, and this one would",
                "put the statement in a hook, or in a macro for warehouse:call");
    }

    private <T> Optional<T> ask(Function<WarehouseReader, Optional<T>> question) {
        asked = true;
        // A rendering that passed its time limit has been left behind, and its session is another's now.
        if (Thread.currentThread().isInterrupted()
                || (isConnected() && writer().isEmpty() && ++queries > MOST_QUERIES)) {
            throw new WarehouseException(
                    "the template reads the warehouse more than the limit of " + Spelling.count(MOST_QUERIES, "time"),
                    "read once, outside the loop");
        }
        setWaiting(true);
        try {
            Optional<T> answer = reader.flatMap(question);
            lacksAnswers |= answer.isEmpty();
            return answer;
        } finally {
            setWaiting(false);
        }
    }

    private synchronized void setWaiting(boolean waiting) {
        waitedNanos = waited().toNanos();
        waitingSince = waiting ? OptionalLong.of(System.nanoTime()) : OptionalLong.empty();
    }
}
