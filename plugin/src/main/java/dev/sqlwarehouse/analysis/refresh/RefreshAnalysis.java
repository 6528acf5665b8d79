package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlScanner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What can be proven about refreshing a query. */
public sealed interface RefreshAnalysis {
    /** Its result may change while its inputs do not. */
    record Changing(String reason) implements RefreshAnalysis {}

    /** Nothing is known, not even that it reads only its inputs. */
    record Unproven(String reason) implements RefreshAnalysis {}

    /** It depends on its inputs alone. {@code whyNone} explains an empty list of splits. */
    record Proven(List<Split> splits, String whyNone) implements RefreshAnalysis {}

    static RefreshAnalysis of(String sql, Map<Relation, List<String>> columnsByInput) {
        Optional<String> changing = KnownFunctions.changingWord(SqlScanner.tokens(sql));
        if (changing.isPresent()) {
            return new Changing("it uses " + changing.get());
        }
        Optional<ShapeReader.Reading> reading = ShapeReader.read(sql, columnsByInput);
        if (reading.isEmpty() || reading.get().doubt().isPresent()) {
            return new Unproven(reading.flatMap(ShapeReader.Reading::doubt).orElse("the SQL parser cannot read it"));
        }
        Shape shape = reading.get().shape();
        List<String> columns = shape.columns();
        List<Split> splits = new ArrayList<>();
        List<String> obstacles = new ArrayList<>();
        for (int column = 0; column < columns.size(); column++) {
            String name = columns.get(column);
            if (!name.isEmpty() && Collections.frequency(columns, name) == 1) {
                var pushdown = new Pushdown(shape, column);
                splits.add(pushdown.split(name));
                obstacles.addAll(pushdown.obstacles());
            }
        }
        splits.removeIf(split -> split.keyed().isEmpty());
        return new Proven(
                splits,
                obstacles.stream()
                        .findFirst()
                        .map("it has "::concat)
                        .orElse("no column splits it into independent parts"));
    }

    /** Whether rows added to {@code input} only add rows to the result: those that they would give on their own. */
    static boolean isRowWise(String sql, Map<Relation, List<String>> columnsByInput, Relation input) {
        return KnownFunctions.changingWord(SqlScanner.tokens(sql)).isEmpty()
                && ShapeReader.read(sql, columnsByInput)
                        .filter(reading -> reading.doubt().isEmpty())
                        .filter(reading -> new RowWise(input).holdsFor(reading.shape()))
                        .isPresent();
    }
}
