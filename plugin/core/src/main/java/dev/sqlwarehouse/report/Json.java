package dev.sqlwarehouse.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one JSON document. Its values are cleared of secrets, before escaping could disguise one; its names stay whole. */
public final class Json {
    private final JsonGenerator generator;
    private final Secrets secrets;

    private interface Write {
        void run() throws IOException;
    }

    private Json(JsonGenerator generator, Secrets secrets) {
        this.generator = generator;
        this.secrets = secrets;
    }

    /** Writes an object with the fields that {@code body} adds. */
    public static void write(Writer out, Secrets secrets, Consumer<Json> body) {
        try (JsonGenerator generator = new JsonFactory().createGenerator(out)) {
            new Json(generator, secrets).object(body);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public Json text(String name, @Nullable String value) {
        return field(name).run(() -> generator.writeString(value == null ? null : secrets.mask(value)));
    }

    /** Writes a value that names something, or is a word of the format. */
    public Json name(String field, @Nullable String name) {
        return field(field).run(() -> generator.writeString(name == null ? null : secrets.maskName(name)));
    }

    public Json names(String field, Collection<String> names) {
        return array(field, names, name -> run(() -> generator.writeString(secrets.maskName(name))));
    }

    public Json flag(String name, boolean value) {
        return field(name).run(() -> generator.writeBoolean(value));
    }

    public Json number(String name, @Nullable Number value) {
        return field(name).run(() -> generator.writeNumber(value == null ? "null" : value.toString()));
    }

    public Json texts(String name, Collection<String> values) {
        return array(name, values, value -> run(() -> generator.writeString(secrets.mask(value))));
    }

    public Json object(String name, Consumer<Json> body) {
        return field(name).object(body);
    }

    /** Writes an array with one object for each item. */
    public <T> Json objects(String name, Collection<T> items, BiConsumer<Json, T> body) {
        return array(name, items, item -> object(json -> body.accept(json, item)));
    }

    /** Writes an array with one array of texts for each row. */
    public Json rows(String name, Collection<? extends List<@Nullable String>> rows) {
        return array(name, rows, row -> {
            run(generator::writeStartArray);
            row.forEach(cell -> run(() -> generator.writeString(cell == null ? null : secrets.mask(cell))));
            run(generator::writeEndArray);
        });
    }

    public Json value(String name, Value value) {
        return value(name, value, false);
    }

    /** Writes a value whose texts may be {@code names}. */
    Json value(String name, Value value, boolean names) {
        return field(name).value(value, names);
    }

    private Json value(Value value, boolean names) {
        if (value instanceof Mapping mapping) {
            return object(json -> mapping.entries().forEach((key, entry) -> value(key, entry.value(), names)));
        }
        if (value instanceof Value.Sequence list) {
            run(generator::writeStartArray);
            list.items().forEach(item -> value(item, names));
            return run(generator::writeEndArray);
        }
        if (!(value instanceof Value.Scalar scalar)) {
            return run(generator::writeNull);
        }
        return run(
                switch (scalar.kind()) {
                    case TEXT, DATED ->
                        () -> generator.writeString(
                                names ? secrets.maskName(scalar.text()) : secrets.mask(scalar.text()));
                    // YAML has spellings of numbers, such as .5 and +1, that JSON lacks.
                    case NUMBER, REAL, DOUBLE ->
                        scalar.text().matches("(?i).*(nan|inf).*")
                                ? generator::writeNull
                                : () -> generator.writeNumber(new BigDecimal(scalar.text()));
                    case BOOLEAN -> () -> generator.writeBoolean(Boolean.parseBoolean(scalar.text()));
                });
    }

    private <T> Json array(String name, Collection<T> items, Consumer<T> each) {
        field(name).run(generator::writeStartArray);
        items.forEach(each);
        return run(generator::writeEndArray);
    }

    private Json object(Consumer<Json> body) {
        run(generator::writeStartObject);
        body.accept(this);
        return run(generator::writeEndObject);
    }

    private Json field(String name) {
        return run(() -> generator.writeFieldName(secrets.maskName(name)));
    }

    private Json run(Write write) {
        try {
            write.run();
            return this;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
