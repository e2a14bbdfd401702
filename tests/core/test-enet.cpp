// The elastic net, over every kind of column, kernel and option, on tiny and odd shapes.
#include <doctest/doctest.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <random>
#include <set>
#include <string>
#include <thread>
#include <typeinfo>

#include "core/enet/repeats.h"
#include "core/enet/subsamples.h"
#include "helper.h"

namespace {

using cuiselect::kInfinity;
using cuiselect::Tasks;
using cuiselect::Vectors;
using cuiselect::testing::launch_threads;
namespace enet = cuiselect::enet;

constexpr int kFolds = 3;

struct Shape {
  int rows;
  int columns;
};

// A seeded problem that owns its matrix, with options drawn at random.
class Case {
 public:
  Case(Shape shape, unsigned seed) : random_(seed) {
    draw_matrix(shape);
    draw_problem(shape);
    draw_options(shape);
    for (std::vector<enet::Fit>& folds : repeats) folds = draw_folds(shape);
  }

  enet::Problem problem;
  enet::PathOptions options;
  enet::Scoring scoring;
  std::vector<std::vector<enet::Fit>> repeats{enet::kRepeatsPerGroup + 1};

 private:
  double uniform() { return std::uniform_real_distribution<>()(random_); }
  bool one_in(unsigned count) { return random_() % count == 0; }

  // Columns take turns to be 0/1, counts, full, a copy of the last, and empty or constant.
  void draw_matrix(Shape shape) {
    const bool dense = one_in(3);
    std::vector<double> column(shape.rows);
    for (int j = 0; j < shape.columns; ++j) {
      for (int row = 0; row < shape.rows; ++row) {
        const double present = row == j % shape.rows || (row != (j + 1) % shape.rows && one_in(4)) ? 1 : 0;
        const double kinds[] = {present, present * std::ceil(4 * uniform()), 10 * uniform() - 2, column[row],
                                j % 2 * 1.0};
        column[row] = kinds[j % 5];
        if (!dense && column[row] == 0) continue;
        values_.push_back(column[row]);
        row_indices_.push_back(row);
      }
      starts_.push_back(static_cast<int>(values_.size()));
    }
    values_.shrink_to_fit();
    row_indices_.shrink_to_fit();
    problem.x = {shape.rows, shape.columns, values_.data(), dense ? nullptr : starts_.data(),
                 dense ? nullptr : row_indices_.data()};
  }

  void draw_problem(Shape shape) {
    const bool weighted = one_in(3);
    const bool shifted = one_in(4);
    for (int row = 0; row < shape.rows; ++row) {
      problem.y.push_back(row % 2);
      problem.weights.push_back(weighted && row >= 2 * kFolds ? std::floor(3 * uniform()) : 1);
      problem.offset.push_back(shifted ? uniform() : 0);
    }
    const bool uneven = one_in(3);
    const bool bounded = one_in(4);
    for (int j = 0; j < shape.columns; ++j) {
      const double penalties[] = {1, 0, 2, kInfinity, 0.5, 1, 1};
      problem.penalty.push_back(uneven ? penalties[j % 7] : 1);
      problem.lower.push_back(bounded ? -0.3 * (j % 2) : -kInfinity);
      problem.upper.push_back(bounded ? 0.5 : kInfinity);
    }
    problem.alpha = static_cast<double>(random_() % 3) / 2;
    problem.scale_power = static_cast<double>(random_() % 3) / 2;
    problem.intercept = !one_in(5);
    problem.merge_copies = !one_in(4);
  }

  void draw_options(Shape shape) {
    if (one_in(4)) options.lambda = {0.3, 0.05, 0.01};
    options.nlambda = one_in(8) ? 1 : 25;
    options.thresh = one_in(3) ? 1e-11 : 1e-7;
    options.maxit = one_in(8) ? 5 : 2000;
    options.dfmax = one_in(6) ? 1 : shape.columns + 1;
    options.pmax = one_in(4) ? std::min(2, shape.columns) : shape.columns;
    options.vectors = static_cast<Vectors>(random_() % 3);
    if (one_in(2)) scoring = {static_cast<enet::Measure>(random_() % 5), one_in(2), one_in(2)};
  }

  // Every fold has both classes.
  std::vector<enet::Fit> draw_folds(Shape shape) {
    std::vector<enet::Fit> folds(kFolds);
    for (int row = 0; row < shape.rows; ++row) {
      folds[row < 2 * kFolds ? row % kFolds : random_() % kFolds].held_out.push_back(row);
    }
    if (!problem.merge_copies) folds[0].excluded = {shape.columns - 1};
    return folds;
  }

  std::mt19937 random_;
  std::vector<double> values_;
  std::vector<int> starts_{0};
  std::vector<int> row_indices_;
};

// Runs every entry point, and returns numbers that must not depend on the threads.
std::vector<double> solve(const Case& input, Tasks& tasks) {
  const enet::CrossValidation validation =
      enet::cross_validate(input.problem, input.options, input.scoring, {}, input.repeats[0], true, tasks);
  std::vector<double> answers = validation.path.deviance_ratio;
  answers.push_back(static_cast<double>(validation.choice.one_error));

  const enet::Design design(input.problem, enet::needs_floats(input.problem, input.options), tasks);
  const enet::Path path = enet::FullPath(design, input.options, {}, tasks).solve();
  REQUIRE_MESSAGE(path.lambda == validation.path.lambda, "a path is the same alone as beside folds");
  for (const bool whole_paths : {false, true}) {
    if (path.lambda.empty()) break;
    const enet::Validation shared{design, input.options, input.scoring, path.lambda, tasks};
    for (const enet::Repeat& repeat : enet::repeat_validation(shared, input.repeats, whole_paths)) {
      REQUIRE_MESSAGE((!repeat.converged || repeat.choice.minimum < path.lambda.size()), "the choice is on the path");
      answers.push_back(static_cast<double>(repeat.choice.one_error));
    }
  }

  std::vector<enet::Fit> fits;
  while (fits.size() <= enet::kFloatLanes) fits.insert(fits.end(), input.repeats[1].begin(), input.repeats[1].end());
  const enet::Tally tally = enet::tally_selections(design, input.options, fits, tasks);
  answers.insert(answers.end(), tally.counts.begin(), tally.counts.end());
  return answers;
}

}  // namespace

TEST_CASE("every kernel's path meets the elastic net's optimality conditions") {
  constexpr int kRows = 120;
  constexpr int kColumns = 15;
  std::mt19937 random(1);
  std::vector<double> x(kRows * kColumns);
  for (double& value : x) value = random() % 3 == 0 ? 1 + random() % 2 : 0;
  enet::Problem problem;
  problem.x = {kRows, kColumns, x.data()};
  for (int i = 0; i < kRows; ++i) problem.y.push_back(random() % 8 < 2 + 2 * x[i]);
  problem.weights.assign(kRows, 1);
  problem.offset.assign(kRows, 0);
  problem.penalty.assign(kColumns, 1);
  problem.lower.assign(kColumns, -kInfinity);
  problem.upper.assign(kColumns, kInfinity);
  problem.alpha = 0.5;
  problem.scale_power = 0;
  enet::PathOptions options;
  options.lambda = {0.1, 0.03, 0.01};
  options.thresh = 1e-14;
  options.dfmax = options.pmax = kColumns;

  for (const Vectors vectors : {Vectors::kPortable, Vectors::kAvx2, Vectors::kAvx512}) {
    options.vectors = vectors;
    Tasks tasks;
    const enet::Design design(problem, false, tasks);
    const enet::Path path = enet::FullPath(design, options, {}, tasks).solve();
    REQUIRE(path.models.size() == 3);
    for (std::size_t step = 0; step < 3; ++step) {
      std::vector<double> b(kColumns);
      for (const enet::Coefficient& coefficient : path.models[step].coefficients)
        b[coefficient.column] = coefficient.value;
      std::vector<double> gradient(kColumns);
      for (int i = 0; i < kRows; ++i) {
        double eta = path.models[step].intercept;
        for (int j = 0; j < kColumns; ++j) eta += x[j * kRows + i] * b[j];
        for (int j = 0; j < kColumns; ++j)
          gradient[j] += x[j * kRows + i] * (problem.y[i] - 1 / (1 + std::exp(-eta))) / kRows;
      }
      const double half = options.lambda[step] / 2;
      for (int j = 0; j < kColumns; ++j) {
        const double gap =
            b[j] == 0 ? std::abs(gradient[j]) - half : std::abs(gradient[j] - half * (b[j] + std::copysign(1, b[j])));
        CHECK(gap < 1e-6);
      }
    }
  }
}

TEST_CASE("threads do not change the elastic net's answers, whatever the shape and options") {
  unsigned seed = 0;
  for (const Shape shape : {Shape{6, 1}, {7, 2}, {8, 5}, {9, 33}, {17, 16}, {65, 7}, {41, 70}}) {
    for (int draw = 0; draw < 12; ++draw) {
      const Case input(shape, ++seed);
      Tasks serial;
      Tasks threaded(3, launch_threads);
      CHECK(solve(input, serial) == solve(input, threaded));
    }
  }
}

TEST_CASE("each width of vector that the processor has runs its own kernel") {
  Case input({41, 7}, 1);
  Tasks tasks;
  const enet::Design design(input.problem, false, tasks);
  const enet::Fit fit;
  std::set<std::string> kernels;
  for (const Vectors vectors : {Vectors::kPortable, Vectors::kAvx2, Vectors::kAvx512}) {
    input.options.vectors = vectors;
    const enet::Batch batch{design, input.options, &fit, 1, tasks};
    const std::unique_ptr<enet::Solver> solver = enet::make_solver(enet::Kernel::kDoubleLanes, batch);
    const enet::Solver& made = *solver;
    kernels.insert(typeid(made).name());
  }
  CHECK(kernels.size() == static_cast<std::size_t>(cuiselect::widest_vectors()) + 1);
}

TEST_CASE("the kernels give the same curve") {
  for (unsigned seed = 0; seed < 6; ++seed) {
    Case input({203, 40}, seed);
    input.options.maxit = 100000;
    input.options.dfmax = input.options.pmax = 40;
    input.options.lambda = {0.1, 0.03, 0.01};
    Tasks tasks;
    const auto curve_with = [&](Vectors vectors) {
      input.options.vectors = vectors;
      return enet::cross_validate(input.problem, input.options, {}, {}, input.repeats[0], false, tasks).curve;
    };
    const std::vector<enet::CurvePoint> expected = curve_with(Vectors::kPortable);
    REQUIRE(!expected.empty());
    for (const Vectors vectors : {Vectors::kAvx2, Vectors::kAvx512}) {
      const std::vector<enet::CurvePoint> curve = curve_with(vectors);
      const auto is_close = [](const auto& a, const auto& b) { return std::abs(a.mean / b.mean - 1) < 1e-3; };
      REQUIRE_MESSAGE(std::equal(curve.begin(), curve.end(), expected.begin(), expected.end(), is_close),
                      "kernels agree");
    }
  }
}

TEST_CASE("a cancelled fit stops") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const Case input({101, 60}, seed);
    Tasks tasks(3, launch_threads);
    std::thread canceller([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(10 * seed));
      tasks.cancel();
    });
    const auto solve_until_stopped = [&] {
      for (;;) solve(input, tasks);
    };
    CHECK_THROWS_AS(solve_until_stopped(), cuiselect::Cancelled);
    canceller.join();
  }
}
