#pragma once

#include "gpu/filters/develop/bayer.h"
#include "gpu/filters/develop/xtrans.h"

namespace warpshop::filters::develop {

/// Makes a rectangle of the job's output.
template <class Runner>
void demosaic(Runner&& runner, const Job& job, const Rect& part) {
    const ImageView output = part_of(job.output, Rect::of(job.output.info), part);
    const Sensor* sensor = job.step.capture.sensor();
    if (sensor == nullptr) {
        return runner.each_lane("keep", part.width(), part.height(), 10,
                                CopyLevels{part_of(job.input, Rect::of(job.input.info), part), output});
    }
    const Sites sites = sites_of(*sensor, job.whole_input());
    const Rect frame = frame_of(job.step, job.whole_input());
    const Rect wanted = part.mapped(Affine::shift(frame.left + job.left, frame.top + job.top));
    Canvas canvas = canvas_for(sites, wanted);
    // The CPU's last vector may read a little beyond the last row.
    canvas.memory = runner.template scratch<float>(0, Canvas::planes * canvas.plane_size() + canvas.pitch);
    const Samples samples{job.input, sites, job.input_place(), canvas.place};
    const Rect& place = canvas.place;

    if (sites.period == 1) {
        runner.each_lane("levels", place.width(), place.height(), 60,
                         ReadColors{samples, {canvas.plane(0), canvas.plane(1), canvas.plane(2)}});
    } else {
        runner.each_lane("levels", place.width(), place.height(), 30, ReadSites{samples, canvas.plane(0)});
        sites.period == 2 ? bayer::demosaic(runner, sites, canvas) : xtrans::demosaic(runner, sites, canvas);
    }
    runner.each_lane("sharpen", part.width(), part.height(), 50,
                     WriteSharpened{output,
                                    {canvas.plane(0), canvas.plane(1), canvas.plane(2)},
                                    wanted.left - place.left,
                                    wanted.top - place.top,
                                    sharpening_of(job.step, job.whole_input())});
}

}  // namespace warpshop::filters::develop
