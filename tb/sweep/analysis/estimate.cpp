#include "tb/sweep/analysis/estimate.h"

#include <boost/math/distributions/students_t.hpp>

#include <cmath>
#include <numeric>

namespace nandscope::tb {

Estimate estimate(const std::vector<double>& samples) {
  const auto n = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / n;
  if (samples.size() < 2) return {mean, 0};
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  const double t = quantile(boost::math::students_t(n - 1), 0.975);
  return {mean, t * std::sqrt(squares / (n - 1) / n)};
}

}  // namespace nandscope::tb
