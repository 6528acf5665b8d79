package dev.sqlwarehouse.template.freemarker;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.template.Arguments;
import dev.sqlwarehouse.template.Binding;
import dev.sqlwarehouse.template.Scope;
import dev.sqlwarehouse.template.SqlOutput;
import freemarker.core.Environment;
import freemarker.template.SimpleDate;
import freemarker.template.SimpleHash;
import freemarker.template.SimpleScalar;
import freemarker.template.SimpleSequence;
import freemarker.template.TemplateDateModel;
import freemarker.template.TemplateHashModel;
import freemarker.template.TemplateMethodModelEx;
import freemarker.template.TemplateModel;
import freemarker.template.TemplateModelException;
import freemarker.template.TemplateScalarModel;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows the template functions to FreeMarker. The relations that they give are handed out through {@code output}. */
record BindingModels(SqlOutput output) {
    @Nullable
    TemplateModel of(Binding binding) {
        return of(binding, List.of());
    }

    /** Returns a namespace with further members. */
    TemplateModel withMore(TemplateModel namespace, Map<String, Binding> more) throws TemplateModelException {
        var members = new SimpleHash(TemplateValues.WRAPPER);
        for (var pairs = ((SimpleHash) namespace).keyValuePairIterator(); pairs.hasNext(); ) {
            var pair = pairs.next();
            members.put(((TemplateScalarModel) pair.getKey()).getAsString(), pair.getValue());
        }
        more.forEach((name, member) -> members.put(name, of(member)));
        return members;
    }

    private @Nullable TemplateModel of(Binding binding, List<?> arguments) {
        if (binding instanceof Binding.Callable function) {
            return (TemplateMethodModelEx) given -> of(function.call(new Given(given)), given);
        }
        if (binding instanceof Binding.Namespace namespace) {
            var members = new SimpleHash(TemplateValues.WRAPPER);
            namespace.members().forEach((name, member) -> members.put(name, of(member)));
            return members;
        }
        if (binding instanceof Binding.RelationName relation) {
            return new RelationModel(relation.referent(), output.handOut(relation.referent()), output);
        }
        if (binding instanceof Binding.Rows result) {
            return new SimpleSequence(
                    result.rows().stream().map(TemplateValues::toRow).toList(), TemplateValues.WRAPPER);
        }
        if (binding instanceof Binding.Moment moment) {
            return new SimpleDate(Date.from(moment.instant()), SimpleDate.DATETIME);
        }
        return binding instanceof Binding.Argument argument
                ? (TemplateModel) arguments.get(argument.index())
                : TemplateValues.toModel(((Binding.Data) binding).value());
    }

    /** Holds text that also has the parts {@code schema} and {@code name}. */
    private record RelationModel(Referent referent, String text, SqlOutput output)
            implements TemplateScalarModel, TemplateHashModel {
        @Override
        public String getAsString() {
            return text;
        }

        @Override
        public @Nullable TemplateModel get(String part) {
            output.takePartOf(referent);
            return switch (part) {
                case "schema" -> new SimpleScalar(referent.relation().schema());
                case "name" -> new SimpleScalar(referent.relation().name());
                default -> null;
            };
        }

        @Override
        public boolean isEmpty() {
            return false;
        }
    }

    private record Given(List<?> models) implements Arguments {
        @Override
        public Scope scope() {
            return (Scope) Environment.getCurrentEnvironment().getCustomState(Scope.class);
        }

        @Override
        public int size() {
            return models.size();
        }

        @Override
        public boolean isDefined(int index) {
            return models.get(index) instanceof TemplateModel;
        }

        @Override
        public Value value(int index) {
            try {
                return TemplateValues.toValue((TemplateModel) models.get(index), Location.NONE);
            } catch (TemplateModelException unreadable) {
                throw refusal(unreadable);
            }
        }

        @Override
        public Optional<Temporal> temporal(int index) {
            if (!(models.get(index) instanceof TemplateDateModel date)) {
                return Optional.empty();
            }
            try {
                Instant instant = Instant.ofEpochMilli(millis(date));
                return Optional.of(
                        date.getDateType() == TemplateDateModel.DATE
                                ? LocalDate.ofInstant(instant, ZoneOffset.UTC)
                                : instant);
            } catch (TemplateModelException unreadable) {
                throw refusal(unreadable);
            }
        }

        @SuppressWarnings("JavaUtilDate") // The raw type is FreeMarker's.
        private static long millis(TemplateDateModel date) throws TemplateModelException {
            return date.getAsDate().getTime();
        }

        private static WarehouseException refusal(TemplateModelException unreadable) {
            return new WarehouseException(unreadable.getMessageWithoutStackTop(), "");
        }
    }
}
