package io.fluxfit.fit;

/**
 * An expression of a fit's parameters, with its standard error and 95% interval. A number that is
 * unknown is NaN, and an end that is open is infinite.
 */
public record Derived(double value, double stderr, double low, double high) {}
