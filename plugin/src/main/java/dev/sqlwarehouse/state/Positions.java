package dev.sqlwarehouse.state;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.compile.Fingerprint;
import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Each reader's latest {@link Position}. A new one is written by a step, so that it can commit with the rows. */
public final class Positions {
    private static final int MOST_OUTDATED_ROWS = 1000;

    private final StateSchema state;
    private final Dialect dialect;
    private final Map<String, Position> latest = new ConcurrentHashMap<>();
    private final Map<Step, Runnable> effects = new ConcurrentHashMap<>();
    private final AtomicLong lastNumber = new AtomicLong();
    private final int storedRows;

    public Positions(Session session, StateSchema state) {
        this.state = state;
        this.dialect = session.dialect();
        List<Row> rows = state.read(
                session,
                StateTable.POSITIONS,
                "select position_number, reader, content from %s order by position_number");
        for (Row row : rows) {
            lastNumber.set(row.count(0));
            latest.put(row.text(1), Position.parse(row.text(2)));
        }
        storedRows = rows.size();
    }

    /** Creates the table, and now and then deletes the rows that later ones have replaced. */
    public void prepare(Session session) {
        String table = dialect.name(state.ensure(session, StateTable.POSITIONS));
        if (storedRows > latest.size() + MOST_OUTDATED_ROWS) {
            session.execute(
                    "delete from %1$s where position_number not in (select max(position_number) from %1$s group by reader)"
                            .formatted(table));
        }
    }

    public Position of(String reader) {
        return latest.getOrDefault(reader, Position.NONE);
    }

    public Position of(Relation reader) {
        return of(nameOf(reader));
    }

    public String nameOf(Relation reader) {
        return dialect.identity(reader).quoted();
    }

    public Step move(Relation reader, Position to) {
        return move(nameOf(reader), to);
    }

    public Step move(String reader, Position to) {
        var step = new Step.Write("insert into %s (position_number, reader, content) values (%d, %s, %s)"
                .formatted(
                        dialect.name(StateTable.POSITIONS.in(state.name())),
                        lastNumber.incrementAndGet(),
                        literal(reader),
                        literal(to.toString())));
        effects.put(step, () -> latest.put(reader, to));
        return step;
    }

    /** Takes note of the moves among steps that have been committed. */
    public void committed(List<Step> steps) {
        steps.stream().map(effects::remove).filter(Objects::nonNull).forEach(Runnable::run);
    }

    /** A table in the state schema that belongs to a reader. */
    public Relation sideTable(Relation reader, String purpose) {
        return new Relation(
                state.name(), sidePrefix(reader) + Fingerprint.of(purpose).substring(0, 8));
    }

    public boolean isSideTableOf(Relation reader, Relation table) {
        return table.schema().equalsIgnoreCase(state.name()) && table.name().startsWith(sidePrefix(reader));
    }

    private String sidePrefix(Relation reader) {
        return "track_" + Fingerprint.of(nameOf(reader)).substring(0, 12) + "_";
    }
}
