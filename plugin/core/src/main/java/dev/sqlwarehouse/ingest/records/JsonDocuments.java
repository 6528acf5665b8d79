package dev.sqlwarehouse.ingest.records;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/** Reads the records of a file that is one JSON array, or whose objects are spread over several lines. */
final class JsonDocuments {

    private static final Pattern SPREAD =
            Pattern.compile("\\s*(?:[\\[{]\\s*\\n|\\{[^\\n]*[,\\[{]\\s*\\n\\s+\"|\\[\\s*]\\s*\\z)");
    private static final Pattern ARRAY_OF_OBJECTS = Pattern.compile("\\s*\\[\\s*\\{");

    private JsonDocuments() {}

    /** Returns whether a file that starts so is one of these, and not JSON Lines. */
    static boolean startsOne(String start, JsonRecords records) {
        return SPREAD.matcher(start).lookingAt()
                || (ARRAY_OF_OBJECTS.matcher(start).lookingAt() && !records.takesArrays());
    }

    static void read(InputStream content, Location file, JsonRecords records, RecordSink sink) throws IOException {
        try (JsonParser parser = JsonRecords.JSON.createParser(content)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                boolean outerBracket = (token == JsonToken.START_ARRAY
                                && parser.getParsingContext().getNestingDepth() == 1)
                        || token == JsonToken.END_ARRAY;
                if (!outerBracket) {
                    records.read(
                            parser.currentTokenLocation().getLineNr(),
                            ByteBuffer.wrap(value(parser)),
                            JsonRecords.Envelope.NONE,
                            sink);
                }
            }
        } catch (JsonProcessingException broken) {
            throw new WarehouseException(
                    file.atLine(
                            broken.getLocation() == null
                                    ? 0
                                    : broken.getLocation().getLineNr()),
                    "the file starts as a JSON array or as pretty-printed JSON, and is broken here: "
                            + JsonRecords.describe(broken),
                    "mend it; if it is still being written, run again or set min_age");
        }
    }

    // Numbers are copied as text, so that they keep their digits.
    private static byte[] value(JsonParser parser) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator copy = JsonRecords.JSON.createGenerator(bytes)) {
            int depth = 0;
            do {
                JsonToken token = parser.currentToken();
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (token.isNumeric()) {
                    copy.writeNumber(parser.getText());
                } else {
                    copy.copyCurrentEvent(parser);
                }
            } while (depth > 0 && parser.nextToken() != null);
        }
        return bytes.toByteArray();
    }
}
