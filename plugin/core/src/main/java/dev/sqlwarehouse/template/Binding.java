package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Referent;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Says what a name means to a template, and what a function gives back. */
public sealed interface Binding {
    /** Holds text, a number, a boolean, a list or a map. */
    record Data(Value value) implements Binding {}

    /** Holds what a query gave. */
    record Rows(List<Mapping> rows) implements Binding {}

    /** Holds a relation's name, which prints as a hole. */
    record RelationName(Referent referent) implements Binding {}

    /** Holds a date and time. */
    record Moment(Instant instant) implements Binding {}

    /** Holds one of the call's own arguments, handed back untouched. */
    record Argument(int index) implements Binding {}

    /** Holds names that are reached with a dot. */
    record Namespace(Map<String, Binding> members) implements Binding {}

    /** The signature says how many arguments there are: {@code name(required, optional?)} or {@code name(any...)}. */
    record Callable(String signature, Function<Call, Binding> body) implements Binding {
        public Binding call(Arguments arguments) {
            long declared = signature.endsWith("()")
                    ? 0
                    : signature.chars().filter(c -> c == ',').count() + 1;
            long least = declared - signature.chars().filter(c -> c == '?').count();
            long most = signature.contains("...") ? Long.MAX_VALUE : declared;
            var call = new Call(signature, arguments);
            if (arguments.size() < least || arguments.size() > most) {
                throw call.misuse("got " + Spelling.count(arguments.size(), "argument"));
            }
            return body.apply(call);
        }
    }

    static Binding text(String text) {
        return new Data(Value.Scalar.ofText(Location.NONE, text));
    }

    static Binding textFunction(String signature, Function<Call, String> body) {
        return new Callable(signature, call -> text(body.apply(call)));
    }
}
