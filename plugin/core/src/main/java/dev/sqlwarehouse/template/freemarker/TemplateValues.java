package dev.sqlwarehouse.template.freemarker;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.template.TemplateLimits;
import freemarker.template.ObjectWrapper;
import freemarker.template.SimpleHash;
import freemarker.template.SimpleObjectWrapper;
import freemarker.template.SimpleScalar;
import freemarker.template.SimpleSequence;
import freemarker.template.TemplateBooleanModel;
import freemarker.template.TemplateHashModelEx;
import freemarker.template.TemplateModel;
import freemarker.template.TemplateModelException;
import freemarker.template.TemplateModelIterator;
import freemarker.template.TemplateNumberModel;
import freemarker.template.TemplateScalarModel;
import freemarker.template.TemplateSequenceModel;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts between the project's values and FreeMarker's. */
final class TemplateValues {
    static final ObjectWrapper WRAPPER = new SimpleObjectWrapper(Sandbox.VERSION);

    /** Holds a number that prints as it was written, so a YAML 1.10 is never 1.1. */
    record WrittenNumber(String text, Value.Kind kind) implements TemplateNumberModel {
        @Override
        public Number getAsNumber() {
            return new BigDecimal(text);
        }
    }

    /** Holds a date or a timestamp from the warehouse. FreeMarker's own would lose what is finer than a millisecond. */
    private record DatedText(String text) implements TemplateScalarModel {
        @Override
        public String getAsString() {
            return text;
        }
    }

    private TemplateValues() {}

    static @Nullable TemplateModel toModel(Value value) {
        if (value instanceof Value.Scalar scalar) {
            return switch (scalar.kind()) {
                case TEXT -> new SimpleScalar(scalar.text());
                case DATED -> new DatedText(scalar.text());
                case NUMBER, REAL, DOUBLE -> new WrittenNumber(scalar.text(), scalar.kind());
                case BOOLEAN -> of(Boolean.parseBoolean(scalar.text()));
            };
        }
        if (value instanceof Value.Sequence list) {
            var items = new SimpleSequence(WRAPPER);
            list.items().forEach(item -> items.add(toModel(item)));
            return items;
        }
        if (value instanceof Mapping mapping) {
            Map<String, Object> entries = new LinkedHashMap<>();
            mapping.entries().forEach((key, entry) -> entries.put(key, toModel(entry.value())));
            return new SimpleHash(entries, WRAPPER, 0);
        }
        return null;
    }

    /** Converts a row of a query. A default after its column's name stands for NULL, and must not hide a wrong name. */
    @SuppressWarnings("serial")
    static TemplateModel toRow(Mapping row) {
        var model = new SimpleHash(new LinkedHashMap<String, Object>(), WRAPPER, 0) {
            @Override
            public @Nullable TemplateModel get(String name) throws TemplateModelException {
                return super.get(
                        row.keys().contains(name)
                                ? name
                                : row.keys().stream()
                                        .filter(name::equalsIgnoreCase)
                                        .findFirst()
                                        .orElseThrow(() -> new WarehouseException(
                                                "the query has no column '" + name + "'",
                                                Spelling.suggest(name, row.keys(), "name it with AS"))));
            }
        };
        row.entries().forEach((name, cell) -> model.put(name, toModel(cell.value())));
        return model;
    }

    static TemplateModel of(boolean flag) {
        return flag ? TemplateBooleanModel.TRUE : TemplateBooleanModel.FALSE;
    }

    static Value toValue(@Nullable TemplateModel model, Location location) throws TemplateModelException {
        if (model == null) {
            return new Value.Null(location);
        }
        if (model instanceof TemplateNumberModel number) {
            return new Value.Scalar(
                    location,
                    print(number),
                    number instanceof WrittenNumber written ? written.kind() : Value.Kind.NUMBER);
        }
        if (model instanceof TemplateBooleanModel flag) {
            return new Value.Scalar(location, String.valueOf(flag.getAsBoolean()), Value.Kind.BOOLEAN);
        }
        if (model instanceof DatedText dated) {
            return new Value.Scalar(location, dated.text(), Value.Kind.DATED);
        }
        if (model instanceof TemplateScalarModel text) {
            return Value.Scalar.ofText(location, text.getAsString());
        }
        if (model instanceof TemplateSequenceModel list) {
            List<Value> items = new ArrayList<>();
            for (int index = 0; index < list.size(); index++) {
                TemplateLimits.checkListSize(index);
                items.add(toValue(list.get(index), location));
            }
            return new Value.Sequence(location, items);
        }
        if (model instanceof TemplateHashModelEx hash) {
            Map<String, Mapping.Entry> entries = new LinkedHashMap<>();
            for (TemplateModelIterator keys = hash.keys().iterator(); keys.hasNext(); ) {
                String key = toValue(keys.next(), location).asText("key");
                entries.put(key, new Mapping.Entry(location, toValue(hash.get(key), location)));
            }
            return new Mapping(location, entries);
        }
        throw new WarehouseException("expected text, a number, a boolean, a list or a map here", "");
    }

    static String print(TemplateNumberModel number) throws TemplateModelException {
        return number instanceof WrittenNumber written
                ? written.text()
                : new BigDecimal(number.getAsNumber().toString())
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
