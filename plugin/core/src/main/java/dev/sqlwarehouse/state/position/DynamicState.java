package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.engine.catalog.IcebergVersion;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.stored.Fields;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Holds all that a dynamic table remembers between refreshes.
 *
 * @param inputs by node id
 * @param clocks the time that each clock of its query told, as a constant in SQL
 * @param types the columns of the queries that its design asked about, by a digest of each; kept only where asking is slow
 * @param interrupted whether a publish began on an engine without transactions, and is not known to have ended
 */
public record DynamicState(
        Signature signature,
        Tables tables,
        Map<String, InputPosition> inputs,
        Map<String, String> clocks,
        Feed feed,
        Map<String, List<Column>> types,
        boolean interrupted) {
    public static final Codec<DynamicState> CODEC = new Codec<>(DynamicState::decode, DynamicState::encode);

    /**
     * Holds fingerprints of all that decides the rows, apart from the inputs' own rows.
     *
     * @param query of the SQL as it ran, with the run's instant in it unless that is read as a clock
     * @param logic of the SQL at any instant
     * @param settings of the session; absent from the first two releases
     * @param design of the auxiliary tables and the inputs' layouts; absent from the first release
     * @param hooked whether hooks may have written to the table
     */
    public record Signature(
            String query, String logic, Optional<String> settings, Optional<String> design, boolean hooked) {}

    /** Describes the table itself, and its auxiliary tables in the design's order. */
    public record Tables(Table own, List<Table> auxiliary) {}

    /** Holds a table's row count, the column by which refreshes look its rows up, and on Iceberg the version that it was left at. */
    public record Table(long rows, Optional<String> lookUpColumn, Optional<IcebergVersion> version) {
        public Table(long rows, Optional<String> lookUpColumn) {
            this(rows, lookUpColumn, Optional.empty());
        }

        private static Optional<IcebergVersion> versionIn(Fields fields) {
            return fields.optional("commit")
                    .map(commit -> new IcebergVersion(commit, fields.text("snapshot"), fields.text("schema")));
        }

        private Fields putVersionInto(Fields fields) {
            version.ifPresent(left -> fields.put("commit", left.commit())
                    .put("snapshot", left.snapshot())
                    .put("schema", left.schema()));
            return fields;
        }
    }

    /**
     * Describes the change feed. The {@code version} rises with each change and is 0 before the first build. The feed's
     * table holds the {@code rows} of the versions after {@code since}, which the first release did not store.
     */
    public record Feed(long version, Optional<Long> since, long rows) {}

    /** Returns the stored name of an auxiliary table, from which that of its side table is made. */
    public static String auxiliaryName(int index) {
        return "stage " + index;
    }

    public DynamicState with(Feed other) {
        return new DynamicState(signature, tables, inputs, clocks, other, types, interrupted);
    }

    /** Returns the state of a refresh that is known to have ended, and to have left these tables. */
    public DynamicState endedWith(Tables left) {
        return new DynamicState(signature, left, inputs, clocks, feed, types, false);
    }

    public DynamicState asInterrupted() {
        return new DynamicState(signature, tables, inputs, clocks, feed, types, true);
    }

    public Optional<InputPosition> input(String id) {
        return Optional.ofNullable(inputs.get(id));
    }

    private static DynamicState decode(Fields fields) {
        List<Table> auxiliary = IntStream.iterate(0, index -> fields.flag(auxiliaryName(index)), index -> index + 1)
                .mapToObj(index -> fields.nested(auxiliaryName(index)))
                .map(table -> new Table(table.number("rows"), table.optional("index"), Table.versionIn(table)))
                .toList();
        Map<String, InputPosition> inputs = new TreeMap<>();
        // Only a node's id has dots in it.
        fields.all().keySet().stream()
                .filter(name -> name.contains("."))
                .forEach(id -> InputPosition.decode(fields.nested(id)).ifPresent(input -> inputs.put(id, input)));
        return new DynamicState(
                new Signature(
                        fields.text("query"),
                        fields.text("logic"),
                        fields.optional("settings"),
                        fields.optional("design"),
                        fields.flag("hooked")),
                new Tables(
                        new Table(fields.number("rows"), fields.optional("key"), Table.versionIn(fields)), auxiliary),
                inputs,
                new TreeMap<>(fields.nested("clocks").all()),
                new Feed(
                        fields.number("version"),
                        fields.optional("rows since").map(Long::parseLong),
                        fields.number("logged rows")),
                decodeTypes(fields.nested("types")),
                fields.flag("unsettled"));
    }

    private static Map<String, List<Column>> decodeTypes(Fields fields) {
        Map<String, List<Column>> types = new TreeMap<>();
        fields.all().keySet().forEach(query -> {
            Fields columns = fields.nested(query);
            types.put(
                    query,
                    IntStream.iterate(0, index -> columns.flag("t" + index), index -> index + 1)
                            .mapToObj(index ->
                                    new Column(columns.text("n" + index), SqlType.parse(columns.text("t" + index))))
                            .toList());
        });
        return types;
    }

    private Fields encodeTypes() {
        var fields = new Fields();
        types.forEach((query, columns) -> {
            var own = new Fields();
            IntStream.range(0, columns.size())
                    .forEach(index -> own.put("n" + index, columns.get(index).name())
                            .put("t" + index, columns.get(index).type().standardName()));
            fields.put(query, own);
        });
        return fields;
    }

    private Fields encode() {
        Fields fields = new Fields()
                .put("query", signature.query)
                .putIfPresent("logic", Optional.of(signature.logic).filter(logic -> !logic.isEmpty()))
                .putIfPresent("settings", signature.settings)
                .putIfPresent("design", signature.design)
                .put("hooked", signature.hooked)
                .put("rows", tables.own.rows)
                .put("key", tables.own.lookUpColumn.orElse(""))
                .put("version", feed.version == 0 ? "" : Long.toString(feed.version))
                .putIfPresent("rows since", feed.since.map(String::valueOf))
                .put("logged rows", feed.rows)
                .putIfTrue("unsettled", interrupted);
        for (int index = 0; index < tables.auxiliary.size(); index++) {
            Table table = tables.auxiliary.get(index);
            fields.put(
                    auxiliaryName(index),
                    table.putVersionInto(
                            new Fields().put("rows", table.rows).put("index", table.lookUpColumn.orElse(""))));
        }
        inputs.forEach((id, input) -> fields.put(id, input.encode()));
        if (!clocks.isEmpty()) {
            var times = new Fields();
            clocks.forEach(times::put);
            fields.put("clocks", times);
        }
        if (!types.isEmpty()) {
            fields.put("types", encodeTypes());
        }
        return tables.own.putVersionInto(fields);
    }
}
