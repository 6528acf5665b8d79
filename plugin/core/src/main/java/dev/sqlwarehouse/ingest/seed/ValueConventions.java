package dev.sqlwarehouse.ingest.seed;

import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.ingest.values.DateSpelling;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says how a whole file spells numbers and dates: as declared, or as its columns prove without contradiction. */
public record ValueConventions(char delimiter, Optional<Character> decimalSeparator, Optional<DateSpelling> dates) {
    public static ValueConventions of(CsvFile file, char delimiter, List<SeedColumn> columns) {
        return new ValueConventions(
                delimiter,
                file.options()
                        .decimalSeparator()
                        .or(() -> unanimous(
                                columns.stream().map(column -> column.numbers().provenSeparator(delimiter)))),
                unanimous(columns.stream().map(column -> column.dates().provenSpelling())));
    }

    private static <T> Optional<T> unanimous(Stream<Optional<T>> votes) {
        List<T> distinct = votes.flatMap(Optional::stream).distinct().toList();
        return distinct.size() == 1 ? Optional.of(distinct.get(0)) : Optional.empty();
    }
}
