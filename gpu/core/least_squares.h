#pragma once

#include <span>
#include <vector>

namespace warpshop {

/// Finds the few unknowns that best meet many linear equations.
class LeastSquares {
public:
    explicit LeastSquares(size_t unknowns) : size_(unknowns), sums_(unknowns * (unknowns + 1)) {}

    /// The sum of each factor times its unknown should be `target`.
    void add(std::span<const double> factors, double target, double weight = 1);
    /// Not finite where the equations leave an unknown open.
    std::vector<double> solve() const;

private:
    size_t size_;
    /// The upper half of the normal equations, by rows, each followed by its right side.
    std::vector<double> sums_;
};

}  // namespace warpshop
