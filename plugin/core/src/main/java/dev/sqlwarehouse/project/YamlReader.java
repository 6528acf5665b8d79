package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.SqlScanner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Reads YAML into {@link Value}s. It works from the parser's events, so that it can stop at a limit. */
public final class YamlReader {
    private static final Pattern OLD_BOOLEAN = Pattern.compile("(yes|Yes|YES|on|On|ON)|no|No|NO|off|Off|OFF");
    private static final Pattern OLD_NUMBER =
            Pattern.compile("[-+]?([1-9][\\d_]*|\\d[\\d_]*\\.[\\d_]*([eE][-+]\\d+)?)|\\.\\d+");
    private static final Pattern DATE = Pattern.compile(
            "\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])([T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?(Z|[-+]\\d\\d:\\d\\d)?)?");
    private static final int DEEPEST_NESTING = 100;
    private static final int MOST_VALUES = 2_000_000;
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final LoadSettings SETTINGS =
            LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build();

    private record Anchored(Value value, int size, int height) {}

    private final TextFile file;
    private final boolean likePyYaml;
    private final Iterator<Event> events;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private int values;
    private int deepest;

    private YamlReader(TextFile file, boolean likePyYaml) {
        this.file = file;
        this.likePyYaml = likePyYaml;
        this.events = new Parse(SETTINGS).parseString(file.text()).iterator();
    }

    static List<Mapping> documents(TextFile file) {
        return values(file, false).stream()
                .map(root -> root.asMapping(file.path()))
                .toList();
    }

    /** Returns the first document as dbt reads it: with YAML 1.1's words for booleans, with dates, and with the last of a repeated key. */
    public static Value readLikePyYaml(TextFile file) {
        return values(file, true).stream().findFirst().orElse(new Value.Null(file.location()));
    }

    private static List<Value> values(TextFile file, boolean likePyYaml) {
        try {
            return new YamlReader(file, likePyYaml).readDocuments();
        } catch (MarkedYamlEngineException broken) {
            int line = broken.getProblemMark().map(Mark::getLine).orElse(-1) + 1;
            String started = broken.getContextMark()
                    .filter(mark -> mark.getLine() + 1 != line)
                    .map(mark -> " (" + broken.getContext() + " that starts on line " + (mark.getLine() + 1) + ")")
                    .orElse("");
            throw new WarehouseException(
                    file.location().atLine(line), "broken YAML: " + broken.getProblem() + started, hint(file, line));
        } catch (ReaderException unprintable) {
            int offset = file.text().indexOf(unprintable.getCodePoint());
            throw new WarehouseException(
                    file.location().atLine(SqlScanner.lineAt(file.text(), offset)),
                    String.format(Locale.ROOT, "YAML cannot hold the character U+%04X", unprintable.getCodePoint()),
                    "remove it, and save the file as UTF-8");
        } catch (YamlEngineException broken) {
            throw new WarehouseException(file.location(), "broken YAML: " + broken.getMessage(), "");
        }
    }

    private static String hint(TextFile file, int line) {
        String text =
                file.text().lines().skip(Math.max(0, line - 1)).findFirst().orElse("");
        if (text.contains("\t")) {
            return "indent with spaces, not tabs";
        }
        return text.contains("${")
                ? "put a value that holds ${...} in double quotes"
                : "check the indentation, and put quotes around a value that holds ': ', '#' or brackets";
    }

    private List<Value> readDocuments() {
        List<Value> documents = new ArrayList<>();
        while (events.hasNext()) {
            if (events.next() instanceof NodeEvent root) {
                documents.add(read(root, 1));
            }
        }
        return documents;
    }

    private Value read(NodeEvent event, int depth) {
        Location location =
                file.location().atLine(event.getStartMark().map(Mark::getLine).orElse(0) + 1);
        if (event instanceof AliasEvent alias) {
            Anchored anchored = anchors.get(alias.getAlias().getValue());
            if (anchored == null) {
                throw new WarehouseException(
                        location,
                        "*" + alias.getAlias() + " refers to no anchor above it",
                        "put quotes around text that starts with *");
            }
            admit(location, anchored.size(), depth + anchored.height());
            return anchored.value();
        }
        int valuesBefore = values;
        int deepestBefore = deepest;
        deepest = 0;
        admit(location, 1, depth);
        Value value = event instanceof ScalarEvent scalar
                ? scalar(scalar, location)
                : event.getEventId() == Event.ID.SequenceStart ? sequence(location, depth) : mapping(location, depth);
        var anchored = new Anchored(value, values - valuesBefore, deepest - depth);
        event.getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), anchored));
        deepest = Math.max(deepest, deepestBefore);
        return value;
    }

    private void admit(Location location, int size, int depth) {
        values += size;
        deepest = Math.max(deepest, depth);
        if (depth > DEEPEST_NESTING) {
            throw new WarehouseException(
                    location, "YAML is nested past the limit of " + DEEPEST_NESTING + " levels", "flatten it");
        }
        if (values > MOST_VALUES) {
            throw new WarehouseException(
                    location,
                    "with its aliases expanded, the file passes the limit of " + Spelling.count(MOST_VALUES, "value"),
                    "use fewer aliases, or split the file");
        }
    }

    private Value scalar(ScalarEvent event, Location location) {
        String text = event.getValue();
        if (!event.isPlain()
                || event.getTag().filter(tag -> tag.endsWith(":str")).isPresent()) {
            return Value.Scalar.ofText(location, text);
        }
        if (NULLS.contains(text)) {
            return new Value.Null(location);
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return new Value.Scalar(location, text, Value.Kind.BOOLEAN);
        }
        if (NUMBER.matcher(text).matches()
                || (likePyYaml && OLD_NUMBER.matcher(text).matches())) {
            return new Value.Scalar(location, text.replace("_", ""), Value.Kind.NUMBER);
        }
        return likePyYaml ? oldScalar(text, location) : Value.Scalar.ofText(location, text);
    }

    private static Value oldScalar(String text, Location location) {
        Matcher word = OLD_BOOLEAN.matcher(text);
        return word.matches()
                ? new Value.Scalar(location, String.valueOf(word.group(1) != null), Value.Kind.BOOLEAN)
                : new Value.Scalar(location, text, DATE.matcher(text).matches() ? Value.Kind.DATED : Value.Kind.TEXT);
    }

    private Value sequence(Location location, int depth) {
        List<Value> items = new ArrayList<>();
        while (events.next() instanceof NodeEvent item) {
            items.add(read(item, depth + 1));
        }
        return new Value.Sequence(location, List.copyOf(items));
    }

    private Value mapping(Location location, int depth) {
        Map<String, Mapping.Entry> entries = new LinkedHashMap<>();
        List<Value> merged = new ArrayList<>();
        while (events.next() instanceof NodeEvent keyEvent) {
            if (!(read(keyEvent, depth + 1) instanceof Value.Scalar key)) {
                throw new WarehouseException(
                        location,
                        likePyYaml
                                ? "a key must be a plain word"
                                : "a key must be a plain word; {{ ... }} is Jinja, which is not read here",
                        likePyYaml
                                ? "put a value that starts with {{ in quotes"
                                : "write a template value as \"${var('name')}\"");
            }
            Value value = read((NodeEvent) events.next(), depth + 1);
            if (key.text().equals("<<")) {
                merged.addAll(value.asList());
                continue;
            }
            Mapping.Entry earlier = entries.put(
                    keyEvent instanceof ScalarEvent written ? written.getValue() : key.text(),
                    new Mapping.Entry(key.location(), value));
            if (earlier != null && !likePyYaml) {
                throw new WarehouseException(
                        key.location(),
                        "'" + key.text() + "' is given twice, first on line "
                                + earlier.location().line(),
                        "keep one, or start a new list item with '- '");
            }
        }
        merged.forEach(other -> other.asMapping("<<").entries().forEach(entries::putIfAbsent));
        return new Mapping(location, Collections.unmodifiableMap(entries));
    }
}
