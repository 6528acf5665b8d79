package dev.sqlwarehouse.state;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;

/** Each reader's latest {@link Position}. A new one is written by a step, so that it can commit with the rows. */
public final class Positions {
    private static final int MOST_OUTDATED_ROWS = 1000;

    private final StateSchema state;
    private final Dialect dialect;
    private final Map<String, Position> latest = new ConcurrentHashMap<>();

    private final AtomicLong lastNumber = new AtomicLong();
    private final int storedRows;

    public Positions(Session session, StateSchema state) {
        this.state = state;
        this.dialect = session.dialect();
        Relation table = StateTable.POSITIONS.in(state.name());
        List<Step.SavePosition> saved = state.read(
                session,
                StateTable.POSITIONS,
                (row, context) -> new Step.SavePosition(
                        table, row.getLong("position_number"), row.getString("reader"), row.getString("content")),
                "select * from %s order by position_number");
        committed(saved);
        storedRows = saved.size();
        lastNumber.set(saved.isEmpty() ? 0 : saved.get(storedRows - 1).number());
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

    /** A number that no version of any dynamic table has had, since each new version takes a position. */
    public long unusedVersion() {
        return lastNumber.get() + 1;
    }

    public Position of(String reader) {
        return latest.getOrDefault(reader, Position.NONE);
    }

    public Position of(Relation reader) {
        return of(nameOf(reader));
    }

    public String nameOf(Relation reader) {
        return StoredText.relation(dialect.identity(reader));
    }

    public Step move(Relation reader, Position to) {
        return move(nameOf(reader), to);
    }

    public Step move(String reader, Position to) {
        return new Step.SavePosition(
                StateTable.POSITIONS.in(state.name()), lastNumber.incrementAndGet(), reader, to.stored());
    }

    /** Takes note of the moves among steps that have been committed. */
    public void committed(List<? extends Step> steps) {
        for (Step step : steps) {
            if (step instanceof Step.SavePosition saved) {
                latest.put(saved.reader(), Position.parse(saved.content()));
            }
        }
    }

    public String ofHooks(Relation table) {
        return "hooks of " + nameOf(table);
    }

    public String ofConstraints(Relation table) {
        return "constraints of " + nameOf(table);
    }

    /** The steps that give a table all that is remembered of another. */
    public List<Step> copy(Relation from, Relation to) {
        return Stream.<Function<Relation, String>>of(this::nameOf, this::ofHooks, this::ofConstraints)
                .filter(reader -> !of(reader.apply(from)).equals(of(reader.apply(to))))
                .map(reader -> move(reader.apply(to), of(reader.apply(from))))
                .toList();
    }

    /** The name that another reader's side table, in any state schema, has as this one's. */
    public Relation sideTableLike(Relation reader, Relation other) {
        return new Relation(
                state.name(),
                sidePrefix(reader) + other.name().substring(sidePrefix(reader).length()));
    }

    /** A table in the state schema that belongs to a reader. */
    public Relation sideTable(Relation reader, String purpose) {
        return new Relation(
                state.name(), sidePrefix(reader) + Fingerprint.of(purpose).substring(0, 8));
    }

    public List<Relation> sideTablesOf(Relation reader, Collection<Relation> tables) {
        String prefix = sidePrefix(reader);
        return tables.stream()
                .filter(table ->
                        table.name().startsWith(prefix) && table.schema().equalsIgnoreCase(state.name()))
                .sorted(Comparator.comparing(Relation::name))
                .toList();
    }

    private String sidePrefix(Relation reader) {
        return "track_" + Fingerprint.of(nameOf(reader)).substring(0, 12) + "_";
    }
}
