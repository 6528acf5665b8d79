package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Describes a chart of a node's rows, as YAML declares it. {@code frontPage} is its place among the charts shown there. */
public record ChartDefinition(
        Location location,
        Type type,
        String title,
        String description,
        Map<Role, List<ColumnName>> columns,
        Optional<Aggregate> aggregate,
        Optional<String> where,
        Optional<String> orderBy,
        int limit,
        Optional<Integer> frontPage) {
    private static final int DEFAULT_ROWS = 500;
    private static final int MOST_ROWS = 5000;
    private static final List<Key> COMMON_KEYS = List.of(
            Key.text("title", "Its heading").required(),
            Key.DESCRIPTION,
            Key.text("where", "SQL that picks its rows"),
            Key.text("order_by", "SQL that sorts its rows"),
            Key.count("limit", 1, "The most rows: " + DEFAULT_ROWS + " by default, and " + MOST_ROWS + " at most"),
            Key.count("front_page", 1, "Its place on the site's overview"));

    /** Says what a column is to a chart. Each is a key in YAML. */
    public enum Role {
        X("The column along the axis"),
        Y("The column of values"),
        SERIES("The column that splits y into series"),
        LOW("The column with an interval's lower end"),
        HIGH("The column with an interval's upper end"),
        NOTE("Columns shown beside each bar"),
        WARNING("Columns that warn of a row"),
        KEY("The columns that name a lane"),
        LABEL("The columns that describe a version"),
        FROM("The column where a version starts"),
        TO("The column where a version ends");

        private final String help;

        Role(String help) {
            this.help = help;
        }

        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean isNumeric() {
            return this == Y || this == LOW || this == HIGH;
        }
    }

    /** Says how the rows are drawn. */
    public enum Type {
        BAR,
        LINE,
        FUNNEL,
        TIMELINE;

        public Keys keys() {
            List<Key> own = new ArrayList<>(COMMON_KEYS);
            required().forEach(role -> own.add(Key.texts(role.key(), role.help).required()));
            optional().forEach(role -> own.add(Key.texts(role.key(), role.help)));
            if (this != TIMELINE) {
                own.add(Key.choice("aggregate", Aggregate.class, "How rows that share an x and a series become one"));
            }
            return Keys.of(
                            "a " + this + " chart",
                            Key.of("type", new Shape.Words(List.of(toString()), false), "How the rows are drawn")
                                    .required())
                    .and(own);
        }

        private List<Role> required() {
            return this == TIMELINE ? List.of(Role.KEY, Role.LABEL) : List.of(Role.X, Role.Y);
        }

        private List<Role> optional() {
            return switch (this) {
                case BAR -> List.of(Role.SERIES, Role.LOW, Role.HIGH, Role.NOTE, Role.WARNING);
                case LINE -> List.of(Role.SERIES);
                case FUNNEL -> List.of();
                case TIMELINE -> List.of(Role.FROM, Role.TO);
            };
        }

        private boolean takesSeveral(Role role) {
            return switch (role) {
                case X -> this == BAR;
                case Y -> this != FUNNEL;
                default -> Set.of(Role.KEY, Role.LABEL, Role.NOTE, Role.WARNING).contains(role);
            };
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Says how rows that share an x and a series become one. */
    public enum Aggregate {
        SUM,
        AVG,
        MIN,
        MAX
    }

    /** Holds a column's name, and where it is written. */
    public record ColumnName(Location location, String name) {}

    public List<ColumnName> columns(Role role) {
        return columns.getOrDefault(role, List.of());
    }

    static List<ChartDefinition> allOf(Mapping owner) {
        var problems = new Problems();
        List<ChartDefinition> charts = new ArrayList<>();
        owner.mappings("charts")
                .forEach(chart -> problems.attempt(() -> of(chart)).ifPresent(charts::add));
        problems.throwIfAny();
        return charts;
    }

    private static ChartDefinition of(Mapping chart) {
        Type type = chart.choice("type", Type.class)
                .orElseThrow(() -> new WarehouseException(
                        chart.location(), "a chart needs a type", "add type: bar, line, funnel or timeline"));
        List<Role> roles = Stream.concat(type.required().stream(), type.optional().stream())
                .toList();
        type.keys().check(chart);
        Map<Role, List<ColumnName>> columns = new EnumMap<>(Role.class);
        roles.forEach(role -> columns.put(role, columnsOf(chart, type, role)));
        int limit = chart.count("limit", 1).orElse(DEFAULT_ROWS);
        if (limit > MOST_ROWS) {
            throw chart.invalid("limit", "use at most " + MOST_ROWS + ", and narrow the rows with where or aggregate");
        }
        var definition = new ChartDefinition(
                chart.location(),
                type,
                chart.requiredText("title"),
                chart.text("description").orElse(""),
                columns,
                chart.choice("aggregate", Aggregate.class),
                chart.text("where"),
                chart.text("order_by"),
                limit,
                chart.count("front_page", 1));
        definition.refuseClashes(chart);
        return definition;
    }

    private static List<ColumnName> columnsOf(Mapping chart, Type type, Role role) {
        List<Value> names = chart.list(role.key());
        if (names.isEmpty() && type.required().contains(role)) {
            throw new WarehouseException(
                    chart.location(),
                    "a " + type + " chart needs '" + role.key() + "'",
                    "add " + role.key() + ": COLUMN");
        }
        if (names.size() > 1 && !type.takesSeveral(role)) {
            throw new WarehouseException(
                    chart.locationOf(role.key()),
                    "a " + type + " chart takes one column as '" + role.key() + "'",
                    "keep one");
        }
        return names.stream()
                .map(name -> new ColumnName(name.location(), name.asText(role.key())))
                .toList();
    }

    private void refuseClashes(Mapping chart) {
        boolean split = !columns(Role.SERIES).isEmpty();
        boolean severalValues = columns(Role.Y).size() > 1;
        if (split && severalValues) {
            throw new WarehouseException(
                    chart.locationOf("series"), "'series' splits a single y", "keep one column in y, or remove series");
        }
        if ((split || aggregate.isPresent())
                && !(columns(Role.NOTE).isEmpty() && columns(Role.WARNING).isEmpty())) {
            throw new WarehouseException(
                    location, "a note or warning belongs to one row", "remove series and aggregate");
        }
        if (columns(Role.LOW).size() != columns(Role.HIGH).size()) {
            throw new WarehouseException(location, "an interval has two ends", "give both low and high");
        }
        if (!columns(Role.LOW).isEmpty() && (split || severalValues || aggregate.isPresent())) {
            throw new WarehouseException(
                    chart.locationOf("low"),
                    "an interval belongs to one value of one row",
                    "keep one column in y, and remove series and aggregate");
        }
    }
}
