package dev.sqlwarehouse.ingest.records;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.JsonPath;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.project.pipe.PipeField;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Maps JSON documents, one a record, to a pipe's columns. Numbers keep their digits, and nested values their text. */
public final class JsonRecords {
    static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();
    private static final int MOST_UNREAD_KEYS = 1_000;
    private static final String FIX = "write each record as one JSON object, in UTF-8";

    /** Represents a place in a document that some column reads, or that lies on the way to one. */
    private static final class Place {
        final Map<String, Place> keys = new HashMap<>();
        final Map<String, Place> keysInAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        final Map<Integer, Place> items = new HashMap<>();
        final List<RecordShape.Slot> slots = new ArrayList<>();
        long lastRecord;
    }

    private final Place root = new Place();
    private final List<RecordShape.Slot> metadata = new ArrayList<>();
    private final RecordShape shape;
    private final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    private @Nullable String[] cells;
    private long record;
    private boolean matched;
    private final BitSet found = new BitSet();
    private final Set<String> unreadKeys = new HashSet<>();

    public JsonRecords(RecordShape shape) {
        this.shape = shape;
        this.cells = shape.newRow();
        for (RecordShape.Slot slot : shape.slots()) {
            PipeField.Origin origin = slot.field().origin();
            if (origin instanceof PipeField.Numbered numbered) {
                root.items
                        .computeIfAbsent(numbered.position() - 1, unused -> new Place())
                        .slots
                        .add(slot);
            } else if (origin instanceof PipeField.Named named) {
                placeOf(named, slot.field().location()).slots.add(slot);
            } else {
                metadata.add(slot);
            }
        }
    }

    private Place placeOf(PipeField.Named named, Location location) {
        if (!named.isPath()) {
            Place place = root.keys.computeIfAbsent(named.name(), unused -> new Place());
            root.keysInAnyCase.put(named.name(), place);
            return place;
        }
        Place place = root;
        for (JsonPath.Step step : steps(named.name(), location)) {
            place = step.isIndex()
                    ? place.items.computeIfAbsent(Integer.valueOf(step.text()), unused -> new Place())
                    : place.keys.computeIfAbsent(step.text(), unused -> new Place());
        }
        return place;
    }

    private static List<JsonPath.Step> steps(String path, Location location) {
        try {
            return path.equals("$") ? List.of() : JsonPath.parse(path).steps();
        } catch (WarehouseException malformed) {
            throw new WarehouseException(
                    location, malformed.problems().get(0).cause(), "write it as $.user.id or $.items[0].price");
        }
    }

    /** Holds what a message carries beside its document. */
    @FunctionalInterface
    public interface Envelope {
        Envelope NONE = fact -> null;

        @Nullable
        String get(PipeField.Metadata fact) throws BadRecord;
    }

    /**
     * Returns the columns that read a top-level key of a record. The result is empty where one reads into its value, or reads
     * the whole record.
     */
    Optional<List<RecordShape.Slot>> slotsOf(String key) {
        Place place = root.keys.getOrDefault(key, root.keysInAnyCase.getOrDefault(key, new Place()));
        if (place.slots.isEmpty()) {
            noteUnread(key);
        }
        boolean flat = root.slots.isEmpty() && place.keys.isEmpty() && place.items.isEmpty();
        return flat ? Optional.of(place.slots) : Optional.empty();
    }

    /** Takes note of a record that was read some other way, and had a field for this column. */
    void noteFound(RecordShape.Slot slot) {
        found.set(slot.index());
    }

    /** Returns whether a record may be an array. */
    boolean takesArrays() {
        return !root.items.isEmpty() || !root.slots.isEmpty();
    }

    /** Returns the columns that none of the records so far has had, if any record had one. */
    List<String> absentColumns() {
        return shape.slots().stream()
                .filter(slot -> !found.isEmpty() && !found.get(slot.index()) && !metadata.contains(slot))
                .map(slot -> slot.field().column())
                .toList();
    }

    private void noteUnread(String key) {
        if (unreadKeys.size() < MOST_UNREAD_KEYS) {
            unreadKeys.add(key);
        }
    }

    /** Refuses a file in which a column stays NULL beside a key that is its name in another style, as userId is for user_id. */
    void refuseMisspeltKeys(Location file) {
        for (RecordShape.Slot slot : shape.slots()) {
            String column = slot.field().column();
            Optional<String> alike = unreadKeys.stream()
                    .filter(key -> slot.implicit()
                            && !found.get(slot.index())
                            && bare(key).equalsIgnoreCase(bare(column)))
                    .min(Comparator.naturalOrder());
            if (alike.isPresent()) {
                throw new WarehouseException(
                        file,
                        "no record has a field for " + column + ", and no column reads " + Cells.show(alike.get()),
                        "in the pipe's columns, write " + column + ": {from: NAME} or {value: null}");
            }
        }
    }

    private static String bare(String name) {
        return name.replaceAll("[-_ ]", "");
    }

    /** Encodes bytes that need not be text, for the quarantine. */
    public static String base64(ByteBuffer bytes) {
        return "base64:" + StandardCharsets.US_ASCII.decode(Base64.getEncoder().encode(bytes.duplicate()));
    }

    /** Returns whether the record was good. */
    public boolean read(long position, ByteBuffer bytes, Envelope envelope, RecordSink sink) {
        CharBuffer document;
        try {
            document = text(bytes.duplicate());
        } catch (BadRecord bad) {
            sink.reject(position, base64(bytes), bad);
            return false;
        }
        try {
            parse(document.position(document.hasRemaining() && document.get(0) == '\uFEFF' ? 1 : 0));
            for (RecordShape.Slot slot : metadata) {
                String fact = envelope.get((PipeField.Metadata) slot.field().origin());
                cells[slot.index()] = fact == null
                        ? null
                        : slot.converter().fromTyped(slot.converter().storable(fact));
            }
        } catch (BadRecord bad) {
            sink.reject(position, document.toString(), bad);
            return false;
        }
        sink.accept(position, cells);
        return true;
    }

    public CharBuffer text(ByteBuffer bytes) throws BadRecord {
        try {
            return decoder.decode(bytes);
        } catch (CharacterCodingException malformed) {
            throw new BadRecord("the record is not valid UTF-8", FIX);
        }
    }

    private void parse(CharBuffer document) throws BadRecord {
        cells = shape.newRow();
        record++;
        matched = metadata.size() == shape.slots().size();
        try (JsonParser parser = JSON.createParser(document.array(), document.position(), document.remaining())) {
            if (parser.nextToken() == null) {
                throw new BadRecord("the record is empty", FIX);
            }
            visit(root, parser, document);
            if (parser.nextToken() != null) {
                throw new BadRecord("more follows the record's JSON value", FIX);
            }
        } catch (JsonProcessingException malformed) {
            throw new BadRecord("the record is not JSON: " + describe(malformed), FIX);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        if (!matched) {
            throw new BadRecord(
                    "the record has none of the table's columns",
                    "map them in the pipe's columns, as in {from: \"$.user.id\"}");
        }
    }

    private void visit(Place place, JsonParser parser, CharBuffer document) throws IOException, BadRecord {
        if (place.lastRecord == record) {
            throw new BadRecord("the record repeats the key " + Cells.show(parser.currentName()), "keep one of them");
        }
        place.lastRecord = record;
        JsonToken token = parser.currentToken();
        String text;
        if (token.isStructStart()) {
            int start = (int) parser.currentTokenLocation().getCharOffset();
            visitChildren(place, parser, document);
            text = place.slots.isEmpty()
                    ? ""
                    : document.subSequence(
                                    start, (int) parser.currentTokenLocation().getCharOffset() + 1)
                            .toString();
        } else {
            text = parser.getText();
        }
        for (int at = 0; at < place.slots.size(); at++) {
            RecordShape.Slot slot = place.slots.get(at);
            matched = true;
            found.set(slot.index());
            cells[slot.index()] = token == JsonToken.VALUE_NULL ? null : convert(slot.converter(), token, text);
        }
    }

    private void visitChildren(Place place, JsonParser parser, CharBuffer document) throws IOException, BadRecord {
        boolean object = parser.currentToken() == JsonToken.START_OBJECT;
        for (int index = 0; !parser.nextToken().isStructEnd(); index++) {
            Place child;
            if (object) {
                String key = parser.currentName();
                child = place.keys.get(key);
                child = child == null ? place.keysInAnyCase.get(key) : child;
                if (child == null && place.equals(root)) {
                    noteUnread(key);
                }
                parser.nextToken();
            } else {
                child = place.items.get(index);
            }
            if (child == null) {
                parser.skipChildren();
            } else {
                visit(child, parser, document);
            }
        }
    }

    private static @Nullable String convert(FieldConverter converter, JsonToken token, String text) throws BadRecord {
        if (token == JsonToken.VALUE_NUMBER_FLOAT && !Cells.isDigit(text.charAt(text.length() - 1))) {
            return converter.fromNonFinite(text);
        }
        if (token != JsonToken.VALUE_STRING) {
            return converter.fromTyped(text);
        }
        converter.storable(text);
        return converter.holdsJson()
                ? '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"'
                : converter.fromText(text, false);
    }

    /** The parser quotes a word only up to its first punctuation, and a secret that is cut so could not be masked. */
    static String describe(JsonProcessingException malformed) {
        return malformed
                .getOriginalMessage()
                .replaceFirst("(?s)\\s*\\((start marker|for \\w+ starting) at.*", "")
                .replaceAll(
                        "(?s): enable `.*|\\s*\\(not recognized as one since Feature.*|, from `[^`]*`|\\s*\\(consider enabling.*",
                        "")
                .replaceFirst("(?s)^Unrecognized token '.*?':", "a word has no quotes:");
    }
}
