package dev.sqlwarehouse.materialize.plan;

/** Represents one publish of a node. Most have one; a microbatch model has one for each batch. */
public interface Round {
    Plan plan(BuildTarget target);
}
