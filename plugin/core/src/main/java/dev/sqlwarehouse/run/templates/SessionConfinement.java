package dev.sqlwarehouse.run.templates;

import dev.sqlwarehouse.analysis.effects.Effect;
import dev.sqlwarehouse.analysis.effects.Effect.Kind;
import dev.sqlwarehouse.analysis.effects.Effects;
import dev.sqlwarehouse.sql.Relation;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** Judges, one after the other, the statements that a sandbox is asked to run on one session. */
public final class SessionConfinement {
    private final Set<String> schemas;
    private final Predicate<Relation> isView;
    private final Predicate<String> isPureFunction;
    private final Set<String> temporary = new HashSet<>();
    private final Set<String> views = new HashSet<>();

    SessionConfinement(Set<String> schemas, Predicate<Relation> isView, Predicate<String> isPureFunction) {
        this.schemas = schemas;
        this.isView = isView;
        this.isPureFunction = isPureFunction;
    }

    /** Returns whether the SQL is known to write only inside the sandbox. If so, it is taken to run next. */
    public boolean holds(String sql) {
        if (schemas.isEmpty()) {
            return true;
        }
        Set<String> made = new HashSet<>(temporary);
        for (Effects.Statement statement : Effects.of(sql).statements()) {
            for (Effect effect : statement.effects()) {
                if (!staysInside(effect, statement, made)) {
                    return false;
                }
                if (effect.is(Kind.DEFINES_TEMPORARY)) {
                    made.add(effect.object().name());
                } else if (effect.is(Kind.CREATES_VIEW)) {
                    views.add(effect.object().name());
                }
            }
        }
        temporary.addAll(made);
        return true;
    }

    private boolean staysInside(Effect effect, Effects.Statement statement, Set<String> made) {
        Relation object = effect.object();
        boolean own = schemas.contains(object.schema()) || (object.schema().isEmpty() && made.contains(object.name()));
        return switch (effect.kind()) {
            case BEGINS_TRANSACTION,
                    ENDS_TRANSACTION,
                    SETS,
                    SETS_LOCALLY,
                    TUNES,
                    DEFINES_TEMPORARY,
                    CREATES_VIEW,
                    ATTACHES -> true;
            // Rows that are written to a view go to the table beneath it, which may be production's.
            case WRITES -> own && !(statement.changesRows() && (views.contains(object.name()) || isView.test(object)));
            case ANNOTATES, DEFINES -> own;
            case UNKNOWN -> object.schema().isEmpty() && !object.name().isEmpty() && isPureFunction.test(object.name());
            case ADMINISTERS, EXPORTS -> false;
        };
    }
}
