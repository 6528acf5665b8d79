package dev.sqlwarehouse.ingest.csv;

import dev.sqlwarehouse.ingest.values.Cells;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Turns a header into names that differ in more than letter case, which engines ignore. */
public final class ColumnNames {
    private static final Pattern LINE_BREAK = Pattern.compile("[\\r\\n]+");

    private ColumnNames() {}

    /** Returns a name for every field of the header, the blank ones too. */
    public static List<String> of(CsvRow header, Consumer<String> notes) {
        List<String> names = new ArrayList<>();
        for (int position = 0; position < header.size(); position++) {
            names.add(LINE_BREAK.matcher(header.text(position)).replaceAll(" "));
        }
        Set<String> taken = new HashSet<>(names.stream().map(ColumnNames::fold).toList());
        Set<String> seen = new HashSet<>();
        for (int position = 0; position < names.size(); position++) {
            String written = names.get(position);
            if (written.isEmpty()) {
                names.set(position, claim("column_" + (position + 1), taken));
            } else if (!seen.add(fold(written))) {
                names.set(position, claim(written, taken));
                notes.accept("the header repeats " + Cells.show(written) + ", so column " + (position + 1)
                        + " is named " + names.get(position));
            }
        }
        return List.copyOf(names);
    }

    private static String claim(String wanted, Set<String> taken) {
        String name = wanted;
        for (int suffix = 2; !taken.add(fold(name)); suffix++) {
            name = wanted + "_" + suffix;
        }
        return name;
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
