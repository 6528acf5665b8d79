package dev.sqlwarehouse.analysis;

import dev.sqlwarehouse.analysis.refresh.Shape.Input;
import dev.sqlwarehouse.analysis.refresh.Shape.Slot;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import net.sf.jsqlparser.schema.Column;

/** Resolves column names against the items of one FROM clause. */
public record Names(List<Input> inputs, Set<String> joinedOn) {
    /** Stands for a dot within a quoted name while the parser reads it. */
    public static final char HIDDEN_DOT = '\uE000';

    public static String of(String written) {
        List<Token> tokens = SqlScanner.tokens(written);
        return tokens.size() == 1 ? tokens.get(0).name().replace(HIDDEN_DOT, '.') : written.toLowerCase(Locale.ROOT);
    }

    /** Empty unless exactly one column fits. A column joined with USING stands for its first mention. */
    public Optional<Slot> resolve(Column column) {
        List<Slot> fitting = candidates(column);
        boolean shared = qualifier(column).isEmpty() && joinedOn.contains(of(column.getColumnName()));
        return column.getArrayConstructor() == null && (fitting.size() == 1 || shared)
                ? fitting.stream().findFirst()
                : Optional.empty();
    }

    /** Whether the column certainly belongs to an enclosing query. */
    public boolean isForeign(Column column) {
        return qualifier(column)
                .map(alias -> inputs.stream()
                        .noneMatch(input -> input.alias().equals(alias)
                                || input.shape().columns().contains(alias)))
                .orElseGet(() -> candidates(column).isEmpty()
                        && inputs.stream()
                                .allMatch(input -> input.shape().regular()
                                        && !input.shape().columns().contains("")));
    }

    public List<Slot> slotsOf(int input) {
        return IntStream.range(0, inputs.get(input).shape().columns().size())
                .mapToObj(column -> new Slot(input, column))
                .toList();
    }

    public String nameOf(Slot slot) {
        return inputs.get(slot.input()).shape().columns().get(slot.column());
    }

    private List<Slot> candidates(Column column) {
        String name = of(column.getColumnName());
        Optional<String> alias = qualifier(column);
        return IntStream.range(0, inputs.size())
                .filter(input -> alias.map(inputs.get(input).alias()::equals).orElse(true))
                .boxed()
                .flatMap(input -> slotsOf(input).stream())
                .filter(slot -> nameOf(slot).equals(name))
                .toList();
    }

    private static Optional<String> qualifier(Column column) {
        return Optional.ofNullable(column.getTable())
                .map(table -> table.getName())
                .map(Names::of);
    }
}
